#pragma once

// Arrays in NetCDF files. Dimensions and offsets are given in the order of the array's own indices.
// An Array_F appears in the file with its dimensions reversed, as a Fortran program would write it.

#include <squall/array/array.hpp>
#include <squall/array/array_f.hpp>
#include <squall/io/netcdf.hpp>

#include <algorithm>

namespace squall {
namespace detail {

template <class A, class T> std::vector<T> in_file_order(std::vector<T> values) {
  if constexpr (A::is_fstyle) std::reverse(values.begin(), values.end());
  return values;
}

template <class A> Slab slab_of(const A& array, std::vector<Index> offsets) {
  const auto extents = array.extents();
  if (offsets.empty()) offsets.resize(extents.size());
  return {in_file_order<A>(offsets),
          in_file_order<A>(std::vector<Index>(extents.begin(), extents.end()))};
}

}  // namespace detail

/// Collective. Writes this rank's block of an existing variable; `offsets` count from 0.
template <class A>
  requires is_Array<A>
void write_block(NetcdfFile& file, const std::string& name, const A& array,
                 const std::vector<Index>& offsets) {
  file.write(name, detail::slab_of(array, offsets), array.createHostCopy().data());
}

/// Collective. Fills an array from this rank's block of a variable.
template <class A>
  requires is_Array<A>
void read_block(NetcdfFile& file, const std::string& name, const A& array,
                const std::vector<Index>& offsets) {
  const auto host = array.template clone_uninitialized<Kokkos::HostSpace>();
  file.read(name, detail::slab_of(array, offsets), host.data());
  host.deep_copy_to(array);
}

/// Collective. Adds a variable, and any of its dimensions that the file lacks, and writes an array
/// that is the same on every rank.
template <class A>
  requires is_Array<A>
void write_array(NetcdfFile& file, const std::string& name, const A& array,
                 const std::vector<std::string>& dimensions) {
  require(dimensions.size() == A::rank(), "\"", name, "\" has rank ", std::size_t{A::rank()},
          ", but ", dimensions.size(), " dimensions are named");
  for (int d = 0; d < std::ssize(dimensions); ++d) {
    const auto extent = static_cast<Index>(array.extent(d));
    if (!file.dimension(dimensions[d])) file.add_dimension(dimensions[d], extent);
    require(file.dimension(dimensions[d]) == extent, "\"", name, "\" has the extent ", extent,
            ", which is not the length of the dimension \"", dimensions[d], "\"");
  }
  file.add_variable<typename A::non_const_value_type>(name, detail::in_file_order<A>(dimensions));
  write_block(file, name, array, {});
}

/// Collective. Reads a whole variable into a new array. Fortran bounds start at 1.
template <class A>
  requires is_Array<A>
A read_array(NetcdfFile& file, const std::string& name) {
  const std::vector<Index> extents = detail::in_file_order<A>(file.whole(name).count);
  require(extents.size() == A::rank(), "\"", name, "\" has rank ", extents.size(), ", not ",
          std::size_t{A::rank()});
  decltype(A().shape()) shape;
  std::copy_n(extents.begin(), A::rank(), shape.extent);
  std::fill_n(shape.lower, A::rank(), A::is_fstyle ? 1 : 0);
  const A array(uninitialized(name), shape);
  read_block(file, name, array, {});
  return array;
}

}  // namespace squall
