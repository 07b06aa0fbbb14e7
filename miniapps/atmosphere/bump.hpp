#pragma once

#include <atmosphere/bubbles.hpp>

#include <squall/math/portable.hpp>

namespace squall::atmosphere {

/// The value of a bubble or of the updraft at a point. It has the same bits on every machine.
KOKKOS_INLINE_FUNCTION double bump_at(const Bump& bump, double x, double z) {
  const double across = (x - bump.x) / bump.radius_x;
  const double up = (z - bump.z) / bump.radius_z;
  const double squared = Kokkos::fma(across, across, up * up);
  if (!(squared < 1)) return 0;
  const double cosine = portable::cos_quarter_turns(Kokkos::sqrt(squared));
  return bump.amplitude * cosine * cosine;
}

}  // namespace squall::atmosphere
