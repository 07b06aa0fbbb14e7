#pragma once

// PnetCDF's own calls for any type of value, on a file that the program has opened itself. They
// throw where PnetCDF would return an error.

#include <squall/comm/communicator.hpp>
#include <squall/io/detail/put_box.hpp>

#include <pnetcdf.h>

#include <utility>

namespace yakl {
namespace detail {

inline void check_pnetcdf(int status) {
  squall::require(status == NC_NOERR, "PnetCDF has failed: ", ncmpi_strerror(status));
}

template <class T> MPI_Datatype pnetcdf_type() {
  return std::is_same_v<T, char> ? MPI_CHAR : squall::mpi_type<T>();
}

/// The index of a variable's first value.
inline std::vector<MPI_Offset> origin_of(int file, int variable) {
  int rank = 0;
  check_pnetcdf(ncmpi_inq_varndims(file, variable, &rank));
  return std::vector<MPI_Offset>(rank);
}

/// In place of a count of values, for as many as the call asks for.
inline constexpr MPI_Offset as_many = -1;

}  // namespace detail

/// Converts a count, or throws if it does not fit.
inline MPI_Offset pnetcdf_checked_mpi_offset(std::size_t count) {
  squall::require(std::in_range<MPI_Offset>(count), count, " is too large for an MPI_Offset");
  return static_cast<MPI_Offset>(count);
}

/// Each writes as the PnetCDF call with that ending does. `var1` is for a variable's first value.
template <class T> void pnetcdf_put_var(int file, int variable, const T* values) {
  detail::check_pnetcdf(
      ncmpi_put_var(file, variable, values, detail::as_many, detail::pnetcdf_type<T>()));
}
template <class T> void pnetcdf_put_var1(int file, int variable, const T* value) {
  detail::check_pnetcdf(ncmpi_put_var1(file, variable, detail::origin_of(file, variable).data(),
                                       value, 1, detail::pnetcdf_type<T>()));
}
template <class T>
void pnetcdf_put_vara(int file, int variable, const MPI_Offset* start, const MPI_Offset* count,
                      const T* values) {
  detail::check_pnetcdf(ncmpi_put_vara(file, variable, start, count, values, detail::as_many,
                                       detail::pnetcdf_type<T>()));
}
template <class T>
void pnetcdf_put_vara_all(int file, int variable, const MPI_Offset* start, const MPI_Offset* count,
                          const T* values) {
  detail::check_pnetcdf(squall::detail::put_box(file, variable, start, count, values,
                                                detail::as_many, detail::pnetcdf_type<T>()));
}

/// Each reads likewise.
template <class T> void pnetcdf_get_var(int file, int variable, T* values) {
  detail::check_pnetcdf(
      ncmpi_get_var(file, variable, values, detail::as_many, detail::pnetcdf_type<T>()));
}
template <class T> void pnetcdf_get_var1(int file, int variable, T* value) {
  detail::check_pnetcdf(ncmpi_get_var1(file, variable, detail::origin_of(file, variable).data(),
                                       value, 1, detail::pnetcdf_type<T>()));
}
template <class T>
void pnetcdf_get_vara(int file, int variable, const MPI_Offset* start, const MPI_Offset* count,
                      T* values) {
  detail::check_pnetcdf(ncmpi_get_vara(file, variable, start, count, values, detail::as_many,
                                       detail::pnetcdf_type<T>()));
}
template <class T>
void pnetcdf_get_vara_all(int file, int variable, const MPI_Offset* start, const MPI_Offset* count,
                          T* values) {
  detail::check_pnetcdf(ncmpi_get_vara_all(file, variable, start, count, values, detail::as_many,
                                           detail::pnetcdf_type<T>()));
}

}  // namespace yakl
