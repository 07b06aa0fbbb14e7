#pragma once

#include <YAKL.h>

#include <squall/io/simple/simple_pnetcdf.hpp>
#include <squall_yakl/pnetcdf_calls.hpp>

namespace yakl {

/// As squall::SimplePNetCDF, but `start` is in the order of the file's dimensions for every array,
/// and it converts numbers to and from the type of a variable.
class SimplePNetCDF : public squall::SimplePNetCDF {
public:
  /// For the ranks of `comm`. No file is open yet.
  explicit SimplePNetCDF(MPI_Comm comm = MPI_COMM_WORLD) : squall::SimplePNetCDF(comm) {
    converts_ = true;
  }

  /// Collective. Each rank writes or reads a block, whose `start` counts from 0.
  template <squall::detail::FileValue A>
  void write_all(const A& array, const std::string& name, const std::vector<MPI_Offset>& start) {
    squall::SimplePNetCDF::write_all(array, name, squall::detail::as_in_file<A>(start));
  }
  template <squall::detail::FileValue A>
  void read_all(const A& array, const std::string& name, const std::vector<MPI_Offset>& start) {
    squall::SimplePNetCDF::read_all(array, name, squall::detail::as_in_file<A>(start));
  }
};

}  // namespace yakl
