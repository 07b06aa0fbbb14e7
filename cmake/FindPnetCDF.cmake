# Finds PnetCDF and defines PnetCDF::PnetCDF. Hints: PnetCDF_ROOT, or the variables that site
# modules set.

set(_hints ENV PNETCDF_DIR ENV PNETCDF_ROOT ENV PARALLEL_NETCDF_ROOT ENV OLCF_PARALLEL_NETCDF_ROOT
           ENV CRAY_PARALLEL_NETCDF_PREFIX)
find_path(PnetCDF_INCLUDE_DIR pnetcdf.h HINTS ${_hints} PATH_SUFFIXES include)
find_library(PnetCDF_LIBRARY pnetcdf HINTS ${_hints} PATH_SUFFIXES lib lib64)

if(PnetCDF_INCLUDE_DIR)
  file(STRINGS ${PnetCDF_INCLUDE_DIR}/pnetcdf.h _line REGEX "define PNETCDF_VERSION +\"")
  string(REGEX MATCH "[0-9]+\\.[0-9]+\\.[0-9]+" PnetCDF_VERSION "${_line}")
endif()

include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(PnetCDF REQUIRED_VARS PnetCDF_LIBRARY PnetCDF_INCLUDE_DIR
                                  VERSION_VAR PnetCDF_VERSION)

if(PnetCDF_FOUND AND NOT TARGET PnetCDF::PnetCDF)
  add_library(PnetCDF::PnetCDF UNKNOWN IMPORTED)
  set_target_properties(PnetCDF::PnetCDF PROPERTIES IMPORTED_LOCATION ${PnetCDF_LIBRARY}
                        INTERFACE_INCLUDE_DIRECTORIES ${PnetCDF_INCLUDE_DIR})
endif()
