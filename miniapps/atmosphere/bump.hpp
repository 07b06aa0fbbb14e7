#pragma once

#include <atmosphere/bubbles.hpp>

#include <squall/math/portable.hpp>

namespace squall::atmosphere {

// These have the same bits on every machine.

/// The value of a bump where the square of the scaled distance from its centre is `squared`.
KOKKOS_INLINE_FUNCTION double bump_at(const Bump& bump, double squared) {
  if (!(squared < 1)) return 0;
  const double cosine = portable::cos_quarter_turns(Kokkos::sqrt(squared));
  return bump.amplitude * cosine * cosine;
}

/// Its value at a point of the vertical plane through its centre.
KOKKOS_INLINE_FUNCTION double bump_at(const Bump& bump, double x, double z) {
  const double across = (x - bump.x) / bump.radius_x;
  const double up = (z - bump.z) / bump.radius_z;
  return bump_at(bump, Kokkos::fma(across, across, up * up));
}

}  // namespace squall::atmosphere
