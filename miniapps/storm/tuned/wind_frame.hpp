#pragma once

// The two kernels around the sound steps of a stage in the wind's frame. docs/storm-scheme.md says
// what they are for.

#include <storm/tuned/level.hpp>

namespace squall::storm::tuned {

/// Takes out of R_U and R_V the background's momentum that the starred mass fluxes bring, and keeps
/// the starred density.
struct EnterWindFrame {
  State latest;
  double* R_U;
  double* R_V;
  double* starred_rho;
  double per_spacing[axes];
  int sy;
  int sz;

  KOKKOS_FORCEINLINE_FUNCTION double outflow(Index c) const {
    using Kokkos::fma;
    return fma(latest.W[c + sz] - latest.W[c], per_spacing[along_z],
               fma(latest.V[c + sy] - latest.V[c], per_spacing[along_y],
                   (latest.U[c + 1] - latest.U[c]) * per_spacing[along_x]));
  }

  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Level& level, Index c) const {
    const double own = outflow(c);
    const double of_U = Kokkos::fma(0.5 * level.u, outflow(c - 1) + own, R_U[c]);
    const double of_V = Kokkos::fma(0.5 * level.v, outflow(c - sy) + own, R_V[c]);
    starred_rho[c] = latest.rho[c];
    R_U[c] = of_U;
    R_V[c] = of_V;
  }
};

/// Adds the background's momentum of the mass that the stage has really brought. It goes into the
/// start of the step too, from which the next stage begins.
struct LeaveWindFrame {
  State start;
  State next;
  const double* starred_rho;
  int sy;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Level& level, Index c) const {
    const auto gain = [&](Index at) { return next.rho[at] - starred_rho[at]; };
    const double of_U = 0.5 * level.u * (gain(c - 1) + gain(c));
    const double of_V = 0.5 * level.v * (gain(c - sy) + gain(c));
    start.U[c] += of_U;
    start.V[c] += of_V;
    next.U[c] += of_U;
    next.V[c] += of_V;
  }
};

}  // namespace squall::storm::tuned
