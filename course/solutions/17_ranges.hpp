#pragma once

#include <Kokkos_Core.hpp>

namespace squall::lesson {

using Volume = Kokkos::View<double***, Kokkos::LayoutRight>;
using Plane = Kokkos::View<double**, Kokkos::LayoutStride>;

/// Level k of q(k, j, i), without the ring of one ghost cell around it. It must share q's elements.
inline Plane inner_level(const Volume& q, int k) {
  const Kokkos::pair rows(1, q.extent_int(1) - 1);
  const Kokkos::pair columns(1, q.extent_int(2) - 1);
  return Kokkos::subview(q, k, rows, columns);
}

/// Adds 100 j + i to each element (j, i) of the plane, in one kernel.
inline void add_ramp(const Plane& plane) {
  using Loops =
      Kokkos::MDRangePolicy<Kokkos::Rank<2, Kokkos::Iterate::Right, Kokkos::Iterate::Right>>;
  Kokkos::parallel_for(
      "lesson::ramp", Loops({0, 0}, {plane.extent_int(0), plane.extent_int(1)}),
      KOKKOS_LAMBDA(int j, int i) { plane(j, i) += 100 * j + i; });
}

}  // namespace squall::lesson
