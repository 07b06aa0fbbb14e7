#pragma once

// NetCDF's types of value. They have the same numbers in PnetCDF and netCDF-C.

#include <squall/io/detail/encoding.hpp>

#include <mpi.h>

#include <array>

namespace squall::detail {

/// PnetCDF before 1.13 refuses more than 2 GiB in one call, and reading back needs a copy.
inline constexpr std::int64_t most_values_a_call = std::int64_t{1} << 24;

struct NetcdfType {
  StoredType stored;
  MPI_Datatype mpi;
  int bytes;
};

inline std::array<NetcdfType, 11> netcdf_types() {
  return {{{StoredType::int8, MPI_SIGNED_CHAR, 1},
           {StoredType::text, MPI_CHAR, 1},
           {StoredType::int16, MPI_SHORT, 2},
           {StoredType::int32, MPI_INT, 4},
           {StoredType::int64, MPI_LONG_LONG, 8},
           {StoredType::uint8, MPI_UNSIGNED_CHAR, 1},
           {StoredType::uint16, MPI_UNSIGNED_SHORT, 2},
           {StoredType::uint32, MPI_UNSIGNED, 4},
           {StoredType::uint64, MPI_UNSIGNED_LONG_LONG, 8},
           {StoredType::float32, MPI_FLOAT, 4},
           {StoredType::float64, MPI_DOUBLE, 8}}};
}

inline int netcdf_type(MPI_Datatype mpi) {
  for (const NetcdfType& type : netcdf_types()) {
    if (type.mpi == mpi) return static_cast<int>(type.stored);
  }
  return 0;
}

inline int bytes_of(int stored) {
  for (const NetcdfType& type : netcdf_types()) {
    if (static_cast<int>(type.stored) == stored) return type.bytes;
  }
  return 1;
}

inline MPI_Datatype mpi_type_of(StoredType stored) {
  for (const NetcdfType& type : netcdf_types()) {
    if (type.stored == stored) return type.mpi;
  }
  return MPI_DATATYPE_NULL;
}

}  // namespace squall::detail
