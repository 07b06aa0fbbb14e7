#pragma once

// These have the same bits on every machine.

#include <storm/problem/problem.hpp>

#include <squall/math/portable.hpp>

namespace squall::storm {

// The portable functions, for either type of value.
KOKKOS_FORCEINLINE_FUNCTION double exp_of(double x) { return portable::exp(x); }
KOKKOS_FORCEINLINE_FUNCTION float exp_of(float x) { return portable::expf(x); }
KOKKOS_FORCEINLINE_FUNCTION double log_of(double x) { return portable::log(x); }
KOKKOS_FORCEINLINE_FUNCTION float log_of(float x) { return portable::logf(x); }
template <class Real> KOKKOS_FORCEINLINE_FUNCTION Real pow_of(Real x, Real y) {
  return exp_of(y * log_of(x));
}

// Unlike Kokkos::min, max and clamp, these become vector instructions.
template <class Real>
KOKKOS_FORCEINLINE_FUNCTION Real lesser(Real a, std::type_identity_t<Real> b) {
  return a < b ? a : b;
}
template <class Real>
KOKKOS_FORCEINLINE_FUNCTION Real greater(Real a, std::type_identity_t<Real> b) {
  return a > b ? a : b;
}
template <class Real>
KOKKOS_FORCEINLINE_FUNCTION Real within(Real a, std::type_identity_t<Real> least,
                                        std::type_identity_t<Real> most) {
  return lesser(greater(a, least), most);
}

/// In kelvin, from the pressure, the density of the dry air and that of the vapour.
template <class Real>
KOKKOS_FORCEINLINE_FUNCTION Real temperature_of(Real pressure, Real density, Real Qv) {
  return pressure / (Real{rd} * Kokkos::fma(Real{rv_over_rd}, Qv, density));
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
