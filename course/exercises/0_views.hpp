#pragma once

#include <Kokkos_Core.hpp>

#include <vector>

namespace squall::lesson {

/// Double every element of `x` on the device, and return a copy of the result for the host.
inline std::vector<double> doubled(const Kokkos::View<double*>& x) {
  const int count = x.extent_int(0);
  for (int i = 0; i < count; ++i) x(i) *= 2;

  std::vector<double> result(count);
  for (int i = 0; i < count; ++i) result[i] = x(i);
  return result;
}

}  // namespace squall::lesson
