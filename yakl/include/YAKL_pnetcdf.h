#pragma once

#include <YAKL.h>

#include <squall/io/simple/simple_pnetcdf.hpp>

namespace yakl {

/// As squall::SimplePNetCDF, but `start` is in the order of the file's dimensions for every array.
class SimplePNetCDF : public squall::SimplePNetCDF {
public:
  using squall::SimplePNetCDF::SimplePNetCDF;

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
