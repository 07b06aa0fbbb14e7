#pragma once

// These have the same bits on every machine.

#include <storm/problem/problem.hpp>

#include <squall/math/portable.hpp>

namespace squall::storm {

// The portable functions, for either type of value.
template <class Real> KOKKOS_FORCEINLINE_FUNCTION Real exp_of(Real x) {
  return static_cast<Real>(portable::exp(static_cast<double>(x)));
}
template <class Real> KOKKOS_FORCEINLINE_FUNCTION Real log_of(Real x) {
  return static_cast<Real>(portable::log(static_cast<double>(x)));
}
template <class Real> KOKKOS_FORCEINLINE_FUNCTION Real pow_of(Real x, Real y) {
  return exp_of(y * log_of(x));
}

/// The mixing ratio of saturated air, by the formula of Tetens.
template <class Real> KOKKOS_FORCEINLINE_FUNCTION Real saturation(Real temperature, Real pressure) {
  return 380 / pressure * exp_of(Real{17.27} * (temperature - 273) / (temperature - 36));
}

/// The two constants of condensation that published versions of Kessler's scheme round differently.
struct Condensation {
  double heat_capacity = cp;
  double slope = 17.27 * 237;  ///< of the saturation curve
};

/// p / p_background - 1, for a departure of Theta by this share of the background's.
KOKKOS_INLINE_FUNCTION double pressure_excess(double share) {
  return portable::pow(1 + share, cp_over_cv) - 1;
}

/// A state in which that share is larger than this is impossible.
inline constexpr double largest_compression = 0.5;

}  // namespace squall::storm
