# Finds UDUNITS-2, and sets UDUNITS2_INCLUDE_DIR and UDUNITS2_LIBRARY. Hints: UDUNITS2_ROOT, or the
# variables that site modules set.

set(_hints ENV UDUNITS_DIR ENV UDUNITS_ROOT ENV OLCF_UDUNITS_ROOT)
find_path(UDUNITS2_INCLUDE_DIR udunits2.h HINTS ${_hints} PATH_SUFFIXES include include/udunits2 udunits2)
find_library(UDUNITS2_LIBRARY udunits2 HINTS ${_hints} PATH_SUFFIXES lib lib64)

include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(UDUNITS2 REQUIRED_VARS UDUNITS2_LIBRARY UDUNITS2_INCLUDE_DIR)
