#pragma once

#include <storm/tuned/fields.hpp>
#include <storm/tuned/level.hpp>

#include <squall/runtime/branchless.hpp>

namespace squall::storm::tuned {

constexpr double binomial(double top, int n) {
  return n == 0 ? 1 : binomial(top, n - 1) * (top - (n - 1)) / n;
}
template <int N> inline constexpr double pressure_coefficient = binomial(cp_over_cv, N);

/// (1 + share)^gamma - 1, by its series. It is exact to rounding for a share of up to 0.15. For the
/// largest that is possible, doubles are right to 1e-8, and floats to 2e-5.
template <int N = 1, class Real> KOKKOS_FORCEINLINE_FUNCTION Real excess_by_series(Real share) {
  constexpr Real coefficient{pressure_coefficient<N>};
  if constexpr (N == 2 * sizeof(Real)) {
    return coefficient;
  } else {
    const Real rest = Kokkos::fma(excess_by_series<N + 1>(share), share, coefficient);
    return N == 1 ? rest * share : rest;
  }
}

/// The whole pressure, from the departure of Theta.
template <class Real>
KOKKOS_FORCEINLINE_FUNCTION Real pressure_of(const Level<Real>& level, Real Theta) {
  return Kokkos::fma(level.pressure, excess_by_series(Theta * level.per_Theta), level.pressure);
}

/// The value of each field in one cell.
template <class Real, std::size_t N>
KOKKOS_FORCEINLINE_FUNCTION Kokkos::Array<Real, N> values_at(const Kokkos::Array<Real*, N>& fields,
                                                             Index c) {
  Kokkos::Array<Real, N> values;
  SQUALL_UNROLL
  for (std::size_t n = 0; n < N; ++n) values[n] = fields[n][c];
  return values;
}

/// The sum of all species but the vapour.
template <class Real, std::size_t N>
KOKKOS_FORCEINLINE_FUNCTION Real condensed(const Kokkos::Array<Real, N>& Q) {
  Real sum = Q[cloud];
  SQUALL_UNROLL
  for (std::size_t kind = rain; kind < N; ++kind) sum += Q[kind];
  return sum;
}

/// It also runs over the ghosts, so that one exchange of the state serves a whole stage.
template <class Real, int species, bool is_viscous> struct Diagnose {
  Dynamics<Real> start;  ///< of the step
  State<Real, species> latest;
  Diagnosed<Real> out;
  WaterFields<Real, species> q;
  // What drives the air at the start of the sound steps:
  Real* pressure;
  Real* weight;  ///< rho' + b
  int sy;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Level<Real>& level, Index c) const {
    using branchless::reciprocal, Kokkos::fma;
    const Dynamics<Real>& air = latest.air;
    const Real* const departure = air.rho + c;
    const Real density = level.rho + departure[0];
    const Real Theta = air.Theta[c];
    const Kokkos::Array<Real, species> Q = values_at(latest.Q, c);
    const Real u = air.U[c] / fma(Real{0.5}, departure[-1] + departure[0], level.rho);
    const Real v = air.V[c] / fma(Real{0.5}, departure[-sy] + departure[0], level.rho);
    const Real w = 2 * air.W[c] * reciprocal(density + (level.rho_below + departure[level.up(-1)]));
    const Real first_rho = start.rho[c];
    const Real first_Theta = start.Theta[c];

    const Real per_density = reciprocal(density);
    const Real p = level.pressure * excess_by_series(Theta * level.per_Theta);
    const Real C = Real{cp_over_cv} * (level.pressure + p) * reciprocal(level.Theta + Theta);
    out.wind[along_x][c] = u;
    out.wind[along_y][c] = v;
    out.wind[along_z][c] = w;
    out.theta[c] = (level.Theta + Theta) * per_density;
    SQUALL_UNROLL
    for (int kind = 0; kind < species; ++kind) q[kind][c] = Q[kind] * per_density;
    out.a[c] = density * reciprocal(density + (Q[vapour] + condensed(Q)));
    out.C[c] = C;
    if constexpr (is_viscous) out.density[c] = density;
    pressure[c] = fma(C, first_Theta - Theta, p);
    weight[c] = first_rho + ((Q[vapour] - level.Qv) + condensed(Q));
  }
};

}  // namespace squall::storm::tuned
