#pragma once

// Takes a scheme of microphysics through the fields. Clear air costs one test.

#include <storm/microphysics/scheme.hpp>
#include <storm/tuned/diagnose.hpp>

namespace squall::storm::tuned {

/// Lets the water fall. A loop takes it down through each column, as many times as it has `steps`.
template <class Real, Microphysics Scheme> struct Fall {
  static constexpr int species = Scheme::species_count;
  using Amounts = Kokkos::Array<Real, species>;

  State<Real, species> s;
  double* ground;  ///< It has the rows of a field, and one level.
  double dz;
  Real h_per_dz;
  Real rho_at_ground;
  int steps;

  template <class Work> KOKKOS_FORCEINLINE_FUNCTION static void each_species(const Work& work) {
    each_that_falls<Scheme>(work);
  }

  /// It is 0 if nothing falls into a cell or out of it, and positive otherwise.
  KOKKOS_FORCEINLINE_FUNCTION Real need(Index c, const Amounts& arriving) const {
    Real sum = 0;
    each_species([&](int kind) { sum += s.Q[kind][c] + arriving[kind]; });
    return sum;
  }

  /// Returns what leaves the cell.
  KOKKOS_FORCEINLINE_FUNCTION Amounts operator()(const Level<Real>& level, Index c,
                                                 const Amounts& arriving) const {
    const Real density = level.rho + s.air.rho[c];
    FallingWater<Real, species> water{
        {},
        density,
        rho_at_ground,
        temperature_of(pressure_of(level, s.air.Theta[c]), density, s.Q[vapour][c])};
    each_species([&](int kind) { water.Q[kind] = s.Q[kind][c]; });
    const Amounts speeds = Scheme::fall_speeds(water);
    Amounts leaving{};
    each_species([&](int kind) {
      const Real held = water.Q[kind];
      const Real part = held * lesser(speeds[kind] * h_per_dz, 1);
      leaving[kind] = held > negligible_in<Real> ? part : 0;
      s.Q[kind][c] = (held - leaving[kind]) + arriving[kind];
    });
    return leaving;
  }

  /// Adds what has left the lowest cell to a place on the ground.
  KOKKOS_FORCEINLINE_FUNCTION void land(Index place, const Amounts& arriving) const {
    double landed = 0;
    each_species([&](int kind) { landed += static_cast<double>(arriving[kind]); });
    if (landed != 0) ground[place] += landed * dz;
  }
};

/// Converts the species of one cell into each other.
template <class Real, Microphysics Scheme> struct Convert {
  static constexpr int species = Scheme::species_count;
  static constexpr bool needs_many_registers = species > 3;

  State<Real, species> s;
  Real dt;

  /// It is positive for a cell that has condensed water or too much vapour, and 0 for clear air.
  KOKKOS_FORCEINLINE_FUNCTION Real need(const Level<Real>& level, Index c) const {
    const Kokkos::Array<Real, species> Q = values_at(s.Q, c);
    const Real density = level.rho + s.air.rho[c];
    const Real p = pressure_of(level, s.air.Theta[c]);
    const Real T = temperature_of(p, density, Q[vapour]);
    return greater(Q[vapour] - density * Scheme::saturation(T, p), Real{0}) + condensed(Q);
  }

  /// It leaves the cell as it is unless `is_needed`.
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Level<Real>& level, Index c,
                                              bool is_needed) const {
    using Kokkos::fma;
    const Kokkos::Array<Real, species> Q = values_at(s.Q, c);
    const Real departure = s.air.Theta[c];
    const Real density = level.rho + s.air.rho[c];
    const Real per_density = 1 / density;
    const Real Theta = level.Theta + departure;
    const Real p = pressure_of(level, departure);
    MoistAir<Real, species> air{
        Theta / fma(Real{rv_over_rd}, Q[vapour], density), {}, density, p / (Real{rd} * Theta), p};
    SQUALL_UNROLL
    for (int kind = 0; kind < species; ++kind) air.q[kind] = Q[kind] * per_density;
    air = Scheme::converted(air, dt);
    const Real heated =
        fma(density * air.theta, fma(Real{rv_over_rd}, air.q[vapour], Real{1}), -level.Theta);
    s.air.Theta[c] = is_needed ? heated : departure;
    SQUALL_UNROLL
    for (int kind = 0; kind < species; ++kind)
      s.Q[kind][c] = is_needed ? density * air.q[kind] : Q[kind];
  }
};

}  // namespace squall::storm::tuned
