#pragma once

// The constants of the ice scheme, and the air around its particles.

#include <storm/problem/thermodynamics.hpp>

namespace squall::storm::ice {

enum FrozenSpecies : std::uint8_t { cloud_ice = rain + 1, snow, graupel };
inline constexpr int classes = 6;

/// A mixing ratio for each class of water.
template <class Real> using Water = Kokkos::Array<Real, classes>;

inline constexpr double pi = Kokkos::numbers::pi;
inline constexpr double freezing_point = 273.15;
inline constexpr double triple_point = 273.16;
inline constexpr double ls = 2.85e6;  ///< the latent heat of sublimation
inline constexpr double lf = 3.5e5;   ///< that of fusion
// The heat capacities of vapour, water and ice.
inline constexpr double cpv = 1846;
inline constexpr double cw = 4190;
inline constexpr double ci = 2106;

/// So much cloud, or less, is none.
inline constexpr double trace_of_cloud = 1e-15;
/// So much rain, snow or graupel, or less, collects nothing.
inline constexpr double trace_of_precipitation = 1e-9;

/// The mixing ratio at which the air is saturated over ice, or else over water.
template <class Real>
KOKKOS_FORCEINLINE_FUNCTION Real saturation_over(bool is_ice, Real T, Real p) {
  const Real zeta = is_ice ? Real{(ci - cpv) / rv} : Real{(cw - cpv) / rv};
  const Real latent = is_ice ? Real{ls / (rv * triple_point)} : Real{lv / (rv * triple_point)};
  const Real cooling = Real{triple_point} / T;
  const Real e =
      Real{610.78} * exp_of(Kokkos::fma(zeta, log_of(cooling), (zeta + latent) * (1 - cooling)));
  const Real possible = lesser(e, Real{0.99} * p);
  return Real{rd / rv} * possible / (p - possible);
}

template <class Real> KOKKOS_FORCEINLINE_FUNCTION Real viscosity_at(Real T) {
  return Real{1.496e-6} * T * Kokkos::sqrt(T) / (T + 120);
}

template <class Real> KOKKOS_FORCEINLINE_FUNCTION Real conductivity_at(Real T) {
  return 1414 * viscosity_at(T);
}

/// How much faster particles fall in air of this density than at the ground.
template <class Real> KOKKOS_FORCEINLINE_FUNCTION Real thinness_of(Real rho) {
  return Kokkos::sqrt(Real{1.28} / rho);
}

/// What the air is like at one temperature.
template <class Real> struct Air {
  Real supercooling;  ///< tau
  Real diffusivity;   ///< psi
  Real ventilation;   ///< B
  Real conduction;    ///< rho / (kappa Rv T^2)

  KOKKOS_FORCEINLINE_FUNCTION Air(Real T, Real p, Real rho)
      : supercooling(Real{freezing_point} - T),
        diffusivity(Real{8.794e-5} * pow_of(T, Real{1.81}) / p) {
    const Real nu = viscosity_at(T) / rho;
    ventilation = pow_of(nu / diffusivity, Real{0.3333333}) * Kokkos::sqrt(thinness_of(rho) / nu);
    conduction = rho / (conductivity_at(T) * Real{rv} * T * T);
  }

  /// (qv / s - 1) / H, which times a class's surface is the rate at which it gains vapour. This
  /// form does not divide by s, which is tiny in cold air.
  KOKKOS_FORCEINLINE_FUNCTION Real drive(Real qv, Real s, Real latent_heat) const {
    return (qv - s) * diffusivity /
           Kokkos::fma(conduction * latent_heat * latent_heat, s * diffusivity, Real{1});
  }
};

/// One cell during a step. Only T and q change: the rest is worked out as the cell enters.
template <class Real> struct Cell {
  Real T;
  Water<Real> q;
  Real rho;
  Real p;
  Real dt;
  Real sw = saturation_over(false, T, p);
  Real si = saturation_over(T < Real{triple_point}, T, p);
  Real L = Kokkos::fma(Real{cpv - cw}, T - Real{freezing_point}, Real{lv});  ///< of condensation
  Real per_cm = 1 / Kokkos::fma(Real{cpv - cp}, q[vapour], Real{cp});  ///< 1 / the heat capacity

  /// Turns an amount of one class into another, which frees so much latent heat for each kilogram.
  KOKKOS_FORCEINLINE_FUNCTION void transfer(Real amount, int from, int to, Real latent_heat) {
    q[from] -= amount;
    q[to] += amount;
    T = Kokkos::fma(latent_heat * per_cm, amount, T);
  }
};

}  // namespace squall::storm::ice
