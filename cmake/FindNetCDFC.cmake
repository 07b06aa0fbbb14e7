# Finds netCDF-C, and sets NetCDFC_INCLUDE_DIR and NetCDFC_LIBRARY. Hints: NetCDFC_ROOT, or the
# variables that site modules set.

set(_hints ENV NETCDF_DIR ENV NETCDF_ROOT ENV NETCDF_C_ROOT ENV OLCF_NETCDF_C_ROOT)
find_path(NetCDFC_INCLUDE_DIR netcdf.h HINTS ${_hints} PATH_SUFFIXES include)
find_library(NetCDFC_LIBRARY netcdf HINTS ${_hints} PATH_SUFFIXES lib lib64)

include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(NetCDFC REQUIRED_VARS NetCDFC_LIBRARY NetCDFC_INCLUDE_DIR)
