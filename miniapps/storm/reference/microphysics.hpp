#pragma once

// Takes a scheme of microphysics through the fields.

#include <storm/microphysics/scheme.hpp>
#include <storm/problem/thermodynamics.hpp>
#include <storm/reference/values.hpp>

namespace squall::storm::reference {

/// A scheme as these kernels use it. One may have a plainer form for them, as Kessler's has.
template <Microphysics Scheme> struct Plain : Scheme {};

template <class Real>
KOKKOS_FUNCTION Real pressure_at(const Domain<Real>& d, const State<Real>& s, Point p) {
  const RestingAir<Real> air = d.background(p);
  return air.pressure * static_cast<Real>(1 + pressure_excess(s.Theta(p) / air.Theta));
}

/// Lets the water of one column fall for the time h. Returns what reaches the ground, in kg/m^3.
template <Microphysics Scheme, class Real>
KOKKOS_FUNCTION double fall(const Domain<Real>& d, const State<Real>& s, Index j, Index i, Real h) {
  constexpr int species = Scheme::species_count;
  Kokkos::Array<Real, species> arriving{};
  for (Index k = d.nz - 1; k >= 0; --k) {
    const Point p{{k, j, i}};
    const Real density = d.background(p).rho + s.rho(p);
    FallingWater<Real, species> water{
        {},
        density,
        d.background({{0, j, i}}).rho,
        temperature_of(pressure_at(d, s, p), density, s.Q[vapour](p))};
    bool has_any = false;
    each_that_falls<Scheme>([&](int n) {
      water.Q[n] = s.Q[n](p);
      has_any = has_any || water.Q[n] > negligible_in<Real>;
    });
    const auto speeds = has_any ? Scheme::fall_speeds(water) : Kokkos::Array<Real, species>{};
    for (int n = 0; n < species; ++n) {
      const Real leaving = water.Q[n] * lesser(speeds[n] * h / d.spacing[along_z], 1);
      s.Q[n](p) = s.Q[n](p) - leaving + arriving[n];
      arriving[n] = leaving;
    }
  }
  double landed = 0;
  for (int n = 0; n < species; ++n) landed += arriving[n];
  return landed;
}

template <Microphysics Scheme, class Real>
KOKKOS_FUNCTION void convert(const Domain<Real>& d, const State<Real>& s, Point p, Real dt) {
  constexpr int species = Scheme::species_count;
  const RestingAir<Real> layer = d.background(p);
  const Real density = layer.rho + s.rho(p);
  const Real Theta = layer.Theta + s.Theta(p);
  const Real pressure = pressure_at(d, s, p);
  MoistAir<Real, species> air{0, {}, density, pressure / (Real{rd} * Theta), pressure};
  for (int n = 0; n < species; ++n) air.q[n] = s.Q[n](p) / density;
  air.theta = Theta / (density * (1 + Real{rv_over_rd} * air.q[vapour]));

  bool is_clear = air.q[vapour] <= Scheme::saturation(air.theta * air.exner, pressure);
  for (int n = cloud; n < species; ++n) is_clear = is_clear && air.q[n] == 0;
  if (is_clear) return;  // Rebuilding Theta would round it.
  air = Scheme::converted(air, dt);
  s.Theta(p) = density * air.theta * (1 + Real{rv_over_rd} * air.q[vapour]) - layer.Theta;
  for (int n = 0; n < species; ++n) s.Q[n](p) = density * air.q[n];
}

}  // namespace squall::storm::reference
