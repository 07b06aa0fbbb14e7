#pragma once

#include <storm/tuned/level.hpp>

#include <squall/runtime/branchless.hpp>

namespace squall::storm::tuned {

constexpr double binomial(double top, int n) {
  return n == 0 ? 1 : binomial(top, n - 1) * (top - (n - 1)) / n;
}
template <int N> inline constexpr double pressure_coefficient = binomial(cp_over_cv, N);

/// (1 + share)^gamma - 1, by its series. It is exact to rounding for a share of up to 0.15, and to
/// 1e-8 for the largest that is possible.
template <int N = 1> KOKKOS_FORCEINLINE_FUNCTION double excess_by_series(double share) {
  if constexpr (N == 16) {
    return pressure_coefficient<N>;
  } else {
    const double rest = Kokkos::fma(excess_by_series<N + 1>(share), share, pressure_coefficient<N>);
    return N == 1 ? rest * share : rest;
  }
}

/// It also runs over the ghosts, so that one exchange of the state serves a whole stage.
template <bool is_viscous> struct Diagnose {
  State start;  ///< of the step
  State latest;
  Diagnosed out;
  // What drives the air at the start of the sound steps:
  double* pressure;
  double* weight;  ///< rho' + b
  int sy;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Level& level, Index c) const {
    using branchless::reciprocal;
    const double* const departure = latest.rho + c;
    const double density = level.rho + departure[0];
    const double Theta = latest.Theta[c];
    const double Qv = latest.Q[vapour][c];
    const double Qc = latest.Q[cloud][c];
    const double Qr = latest.Q[rain][c];
    const double u = latest.U[c] / Kokkos::fma(0.5, departure[-1] + departure[0], level.rho);
    const double v = latest.V[c] / Kokkos::fma(0.5, departure[-sy] + departure[0], level.rho);
    const double w =
        2 * latest.W[c] * reciprocal(density + (level.rho_below + departure[level.up(-1)]));
    const double first_rho = start.rho[c];
    const double first_Theta = start.Theta[c];

    const double per_density = reciprocal(density);
    const double p = level.pressure * excess_by_series(Theta * level.per_Theta);
    const double C = cp_over_cv * (level.pressure + p) * reciprocal(level.Theta + Theta);
    out.wind[along_x][c] = u;
    out.wind[along_y][c] = v;
    out.wind[along_z][c] = w;
    out.theta[c] = (level.Theta + Theta) * per_density;
    out.q[vapour][c] = Qv * per_density;
    out.q[cloud][c] = Qc * per_density;
    out.q[rain][c] = Qr * per_density;
    out.a[c] = density * reciprocal(density + (Qv + (Qc + Qr)));
    out.C[c] = C;
    if constexpr (is_viscous) out.density[c] = density;
    pressure[c] = Kokkos::fma(C, first_Theta - Theta, p);
    weight[c] = first_rho + ((Qv - level.Qv) + (Qc + Qr));
  }
};

}  // namespace squall::storm::tuned
