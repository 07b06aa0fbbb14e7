#pragma once

#include <Kokkos_Core.hpp>

namespace squall::lesson {

using Volume = Kokkos::View<double***, Kokkos::LayoutRight>;
using Plane = Kokkos::View<double**, Kokkos::LayoutStride>;

/// Level k of q(k, j, i), without the ring of one ghost cell around it. It must share q's elements.
inline Plane inner_level(const Volume& q, int k) {
  return Kokkos::subview(q, k, Kokkos::ALL, Kokkos::ALL);
}

/// Adds 100 j + i to each element (j, i) of the plane, in one kernel.
inline void add_ramp(const Plane& plane) {
  for (int j = 0; j < plane.extent_int(0); ++j) {
    Kokkos::parallel_for(
        "lesson::ramp", plane.extent(1), KOKKOS_LAMBDA(int i) { plane(j, i) += 100 * j + i; });
  }
}

}  // namespace squall::lesson
