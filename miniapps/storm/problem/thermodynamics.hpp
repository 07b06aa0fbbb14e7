#pragma once

// These have the same bits on every machine.

#include <storm/problem/parcel.hpp>

#include <squall/math/portable.hpp>

namespace squall::storm {

/// The mixing ratio of saturated air, by the formula of Tetens.
KOKKOS_INLINE_FUNCTION double saturation(double temperature, double pressure) {
  return 380 / pressure * portable::exp(17.27 * (temperature - 273) / (temperature - 36));
}

/// p / p_background - 1, for a departure of Theta by this share of the background's.
KOKKOS_INLINE_FUNCTION double pressure_excess(double share) {
  return portable::pow(1 + share, cp_over_cv) - 1;
}

/// A state in which that share is larger than this is impossible.
inline constexpr double largest_compression = 0.5;

}  // namespace squall::storm
