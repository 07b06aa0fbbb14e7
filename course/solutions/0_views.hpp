#pragma once

#include <Kokkos_Core.hpp>

#include <vector>

namespace squall::lesson {

/// Double every element of `x` on the device, and return a copy of the result for the host.
inline std::vector<double> doubled(const Kokkos::View<double*>& x) {
  const int count = x.extent_int(0);
  Kokkos::parallel_for("lesson::double", count, KOKKOS_LAMBDA(int i) { x(i) *= 2; });

  const auto mirror = Kokkos::create_mirror_view(x);
  Kokkos::deep_copy(mirror, x);
  std::vector<double> result(count);
  for (int i = 0; i < count; ++i) result[i] = mirror(i);
  return result;
}

}  // namespace squall::lesson
