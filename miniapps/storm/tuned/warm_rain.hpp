#pragma once

// Kessler's scheme. Clear air costs one test. The conversions have no branch, so that a CPU can
// take a vector of cells at once.

#include <storm/problem/thermodynamics.hpp>
#include <storm/tuned/diagnose.hpp>

namespace squall::storm::tuned {

KOKKOS_FORCEINLINE_FUNCTION double lesser(double a, double b) { return a < b ? a : b; }
KOKKOS_FORCEINLINE_FUNCTION double greater(double a, double b) { return a > b ? a : b; }

/// Lets the rain of one column fall.
struct Fall {
  Block block;
  const Level* levels;
  const double* rho;
  double* Qr;
  double* ground;  ///< It has the rows of a field, and one level.
  double dz;
  double h;
  int steps;

  KOKKOS_FUNCTION void operator()(Index j, Index i) const {
    for (int step = 0; step < steps; ++step) {
      double arriving = 0;
      for (int k = block.nz - 1; k >= 0; --k) {
        const Index c = block.at(k, static_cast<int>(j), static_cast<int>(i));
        const double held = Qr[c];
        const double leaving =
            held > negligible ? held * share_that_leaves(held, levels[k].rho + rho[c]) : 0;
        if (leaving != 0 || arriving != 0) Qr[c] = (held - leaving) + arriving;
        arriving = leaving;
      }
      if (arriving != 0) ground[j * block.sz + i] += arriving * dz;
    }
  }

  KOKKOS_FUNCTION double share_that_leaves(double held, double density) const {
    const double speed =
        36.34 * portable::pow(0.001 * held, 0.1364) * Kokkos::sqrt(levels[0].rho / density);
    return lesser(speed * (h / dz), 1);
  }
};

KOKKOS_FORCEINLINE_FUNCTION Parcel converted(Parcel air, double dt, Condensation constants = {}) {
  using Kokkos::fma, Kokkos::sqrt;
  const double root = sqrt(air.qr > negligible ? air.qr : 0);
  const double fourth_root = sqrt(root);
  const double collecting = fma(2.2 * dt, root * fourth_root * sqrt(fourth_root), 1.0);
  const double kept = fma(-0.001 * dt, greater(air.qc - 0.001, 0), air.qc) / collecting;
  const double made = lesser(air.qc, air.qc - kept);
  air.qc -= made;
  air.qr += made;

  const double T = air.theta * air.exner;
  const double qs = saturation(T, air.pressure);
  const double warming = lv / constants.heat_capacity;
  const double squared = (T - 36) * (T - 36);
  const double G = (air.qv - qs) * squared / fma(qs, constants.slope * warming, squared);
  const double X = 0.001 * air.rho * air.qr;
  const double log_X = portable::log(greater(X, negligible));
  const double ventilated =
      fma(124.9, portable::exp(0.2046 * log_X), 1.6) * portable::exp(0.525 * log_X);
  const double most = dt * ventilated * greater(qs - air.qv, 0) * air.pressure /
                      (0.001 * air.rho * fma(5.4e5 * qs, air.pressure, 2.55e8));
  const double E = lesser(lesser(most, greater(-G - air.qc, 0)), air.qr);
  const double K = greater(G, -air.qc);
  air.qv += E - K;
  air.qc += K;
  air.qr -= E;
  air.theta = fma(warming, (K - E) / air.exner, air.theta);
  return air;
}

struct Convert {
  State s;
  double dt;

  KOKKOS_FORCEINLINE_FUNCTION double pressure(const Level& level, Index c) const {
    return Kokkos::fma(level.pressure, excess_by_series(s.Theta[c] * level.per_Theta),
                       level.pressure);
  }

  /// It is positive for a cell that has cloud or rain, or too much vapour, and 0 for clear air.
  KOKKOS_FORCEINLINE_FUNCTION double need(const Level& level, Index c) const {
    const double density = level.rho + s.rho[c];
    const double Qv = s.Q[vapour][c];
    const double p = pressure(level, c);
    const double T = p / (rd * Kokkos::fma(rv_over_rd, Qv, density));
    return greater(Qv - density * saturation(T, p), 0) + (s.Q[cloud][c] + s.Q[rain][c]);
  }

  /// It leaves the cell as it is unless `is_needed`.
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Level& level, Index c, bool is_needed) const {
    const double departure = s.Theta[c];
    const double Qv = s.Q[vapour][c];
    const double Qc = s.Q[cloud][c];
    const double Qr = s.Q[rain][c];
    const double density = level.rho + s.rho[c];
    const double per_density = 1 / density;
    const double Theta = level.Theta + departure;
    const double p = pressure(level, c);
    const Parcel air = converted({Theta / Kokkos::fma(rv_over_rd, Qv, density), Qv * per_density,
                                  Qc * per_density, Qr * per_density, density, p / (rd * Theta), p},
                                 dt);
    const double heated =
        Kokkos::fma(density * air.theta, Kokkos::fma(rv_over_rd, air.qv, 1.0), -level.Theta);
    s.Theta[c] = is_needed ? heated : departure;
    s.Q[vapour][c] = is_needed ? density * air.qv : Qv;
    s.Q[cloud][c] = is_needed ? density * air.qc : Qc;
    s.Q[rain][c] = is_needed ? density * air.qr : Qr;
  }
};

}  // namespace squall::storm::tuned
