#pragma once

#include <squall/array/array.hpp>

#include <vector>

namespace squall {

/// A device array with the values of a vector.
template <class T> Array<T*> to_device(const std::string& label, const std::vector<T>& values) {
  const Array<T*> array(uninitialized(label), values.size());
  Array<const T*, Kokkos::HostSpace>(values.data(), values.size()).deep_copy_to(array);
  return array;
}

/// A vector with the values of an array, in memory order.
template <class A>
  requires is_Array<A>
auto to_vector(const A& array) {
  using T = typename A::non_const_value_type;
  std::vector<T> values(array.size());
  array.deep_copy_to(Array<T*, Kokkos::HostSpace>(values.data(), values.size()));
  return values;
}

}  // namespace squall
