#pragma once

// Takes a scheme of microphysics through the fields.

#include <storm/microphysics/scheme.hpp>
#include <storm/problem/thermodynamics.hpp>
#include <storm/reference/values.hpp>

namespace squall::storm::reference {

/// A scheme as these kernels use it. One may have a plainer form for them, as Kessler's has.
template <Microphysics Scheme> struct Plain : Scheme {};

/// Lets the water of one column fall for the time h. Returns what reaches the ground, in kg/m^2.
template <Microphysics Scheme>
KOKKOS_FUNCTION double fall(const Domain& d, const State& s, Index j, Index i, double h) {
  constexpr int species = Scheme::species_count;
  Kokkos::Array<double, species> arriving{};
  for (Index k = d.nz - 1; k >= 0; --k) {
    const Point p{{k, j, i}};
    FallingWater<double, species> water{{}, d.background[k].rho + s.rho(p), d.background[0].rho};
    bool has_any = false;
    for (int n = 0; n < species; ++n) {
      if (Scheme::falls(n)) water.Q[n] = s.Q[n](p);
      has_any = has_any || water.Q[n] > negligible;
    }
    const auto speeds = has_any ? Scheme::fall_speeds(water) : Kokkos::Array<double, species>{};
    for (int n = 0; n < species; ++n) {
      const double leaving = water.Q[n] * Kokkos::min(speeds[n] * h / d.spacing[along_z], 1.0);
      s.Q[n](p) = s.Q[n](p) - leaving + arriving[n];
      arriving[n] = leaving;
    }
  }
  double landed = 0;
  for (int n = 0; n < species; ++n) landed += arriving[n];
  return landed * d.spacing[along_z];
}

template <Microphysics Scheme>
KOKKOS_FUNCTION void convert(const Domain& d, const State& s, Point p, double dt) {
  constexpr int species = Scheme::species_count;
  const Layer& layer = d.background[p.level()];
  const double density = layer.rho + s.rho(p);
  const double Theta = layer.Theta + s.Theta(p);
  const double pressure = layer.pressure * (1 + pressure_excess(s.Theta(p) / layer.Theta));
  MoistAir<double, species> air{0, {}, density, pressure / (rd * Theta), pressure};
  for (int n = 0; n < species; ++n) air.q[n] = s.Q[n](p) / density;
  air.theta = Theta / (density * (1 + rv_over_rd * air.q[vapour]));

  bool is_clear = air.q[vapour] <= Scheme::saturation(air.theta * air.exner, pressure);
  for (int n = cloud; n < species; ++n) is_clear = is_clear && air.q[n] == 0;
  if (is_clear) return;  // Rebuilding Theta would round it.
  air = Scheme::converted(air, dt);
  s.Theta(p) = density * air.theta * (1 + rv_over_rd * air.q[vapour]) - layer.Theta;
  for (int n = 0; n < species; ++n) s.Q[n](p) = density * air.q[n];
}

}  // namespace squall::storm::reference
