#pragma once

// Takes a scheme of microphysics through the fields. Clear air costs one test.

#include <storm/microphysics/scheme.hpp>
#include <storm/tuned/diagnose.hpp>

namespace squall::storm::tuned {

/// Lets the water of one column fall.
template <class Real, Microphysics Scheme> struct Fall {
  static constexpr int species = Scheme::species_count;
  using Amounts = Kokkos::Array<Real, species>;

  Block block;
  const Level<Real>* levels;
  const Real* rho;
  WaterFields<Real, species> Q;
  double* ground;  ///< It has the rows of a field, and one level.
  double dz;
  Real h_per_dz;
  int steps;

  KOKKOS_FUNCTION void operator()(Index j, Index i) const {
    for (int step = 0; step < steps; ++step) {
      Amounts arriving{};
      for (int k = block.nz - 1; k >= 0; --k)
        pass_through(k, block.at(k, static_cast<int>(j), static_cast<int>(i)), arriving);
      double landed = 0;
      each_that_falls([&](int kind) { landed += static_cast<double>(arriving[kind]); });
      if (landed != 0) ground[j * block.sz + i] += landed * dz;
    }
  }

  /// Replaces what arrives in a cell with what leaves it.
  KOKKOS_FORCEINLINE_FUNCTION void pass_through(int k, Index c, Amounts& arriving) const {
    Amounts held{};
    bool has_any = false;
    each_that_falls([&](int kind) {
      held[kind] = Q[kind][c];
      has_any = has_any || held[kind] > Real{negligible};
    });
    Amounts leaving{};
    if (has_any) {
      const Amounts speeds = Scheme::fall_speeds(
          FallingWater<Real, species>{held, levels[k].rho + rho[c], levels[0].rho});
      each_that_falls([&](int kind) {
        if (held[kind] > Real{negligible})
          leaving[kind] = held[kind] * lesser(speeds[kind] * h_per_dz, Real{1});
      });
    }
    each_that_falls([&](int kind) {
      if (leaving[kind] != 0 || arriving[kind] != 0)
        Q[kind][c] = (held[kind] - leaving[kind]) + arriving[kind];
      arriving[kind] = leaving[kind];
    });
  }

  template <class Work> KOKKOS_FORCEINLINE_FUNCTION static void each_that_falls(const Work& work) {
    SQUALL_UNROLL
    for (int kind = 0; kind < species; ++kind) {
      if (Scheme::falls(kind)) work(kind);
    }
  }
};

/// Converts the species of one cell into each other.
template <class Real, Microphysics Scheme> struct Convert {
  static constexpr int species = Scheme::species_count;

  State<Real, species> s;
  Real dt;

  KOKKOS_FORCEINLINE_FUNCTION Real pressure(const Level<Real>& level, Index c) const {
    return Kokkos::fma(level.pressure, excess_by_series(s.air.Theta[c] * level.per_Theta),
                       level.pressure);
  }

  /// It is positive for a cell that has condensed water or too much vapour, and 0 for clear air.
  KOKKOS_FORCEINLINE_FUNCTION Real need(const Level<Real>& level, Index c) const {
    const Kokkos::Array<Real, species> Q = values_at(s.Q, c);
    const Real density = level.rho + s.air.rho[c];
    const Real p = pressure(level, c);
    const Real T = p / (Real{rd} * Kokkos::fma(Real{rv_over_rd}, Q[vapour], density));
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
    const Real p = pressure(level, c);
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
