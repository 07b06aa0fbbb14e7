#pragma once

#include <pnetcdf.h>

namespace squall::detail {

/// Collective. Does the work of ncmpi_put_vara_all(), which hangs in PnetCDF 1.15.0 if a rank has
/// nothing to write to a record.
inline int put_box(int file, int variable, const MPI_Offset* start, const MPI_Offset* count,
                   const void* values, MPI_Offset size, MPI_Datatype type) {
  int request = NC_REQ_NULL;
  const int posted = ncmpi_iput_vara(file, variable, start, count, values, size, type, &request);
  int written = NC_NOERR;
  const int waited = ncmpi_wait_all(file, request == NC_REQ_NULL ? 0 : 1, &request, &written);
  return posted != NC_NOERR ? posted : waited != NC_NOERR ? waited : written;
}

}  // namespace squall::detail
