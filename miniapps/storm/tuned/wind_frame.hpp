#pragma once

// The two kernels around the sound steps of a stage in the wind's frame. docs/storm-scheme.md says
// what they are for.

#include <storm/tuned/fields.hpp>
#include <storm/tuned/level.hpp>

namespace squall::storm::tuned {

/// Takes out of R_U and R_V the background's momentum that the starred mass fluxes bring, and keeps
/// the starred density.
template <class Real> struct EnterWindFrame {
  Dynamics<Real> latest;
  Real* R_U;
  Real* R_V;
  Real* starred_rho;
  Kokkos::Array<Real, axes> per_spacing;
  int sy;
  int sz;

  KOKKOS_FORCEINLINE_FUNCTION Real outflow(Index c) const {
    using Kokkos::fma;
    return fma(latest.W[c + sz] - latest.W[c], per_spacing[along_z],
               fma(latest.V[c + sy] - latest.V[c], per_spacing[along_y],
                   (latest.U[c + 1] - latest.U[c]) * per_spacing[along_x]));
  }

  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Level<Real>& level, Index c) const {
    const Real own = outflow(c);
    const Real of_U = Kokkos::fma(Real{0.5} * level.u, outflow(c - 1) + own, R_U[c]);
    const Real of_V = Kokkos::fma(Real{0.5} * level.v, outflow(c - sy) + own, R_V[c]);
    starred_rho[c] = latest.rho[c];
    R_U[c] = of_U;
    R_V[c] = of_V;
  }
};

/// Adds the background's momentum of the mass that the stage has really brought. It goes into the
/// start of the step too, from which the next stage begins.
template <class Real> struct LeaveWindFrame {
  Dynamics<Real> start;
  Dynamics<Real> next;
  const Real* starred_rho;
  int sy;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Level<Real>& level, Index c) const {
    const auto gain = [&](Index at) { return next.rho[at] - starred_rho[at]; };
    const Real of_U = Real{0.5} * level.u * (gain(c - 1) + gain(c));
    const Real of_V = Real{0.5} * level.v * (gain(c - sy) + gain(c));
    start.U[c] += of_U;
    start.V[c] += of_V;
    next.U[c] += of_U;
    next.V[c] += of_V;
  }
};

}  // namespace squall::storm::tuned
