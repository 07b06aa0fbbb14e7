#pragma once

// The two forcings. No kernel names either: kernels see them through Domain, as sources in some
// cells and as rows whose left edge is open.

#include <weather/physics/cell.hpp>

#include <squall/launch/bounds.hpp>

namespace squall::weather {

/// A cold jet that enters some rows at x = 0.
template <class Real> struct Inflow {
  Range rows;
  Real speed;
  Real theta;

  /// A ghost cell left of x = 0, once the jet has filled it.
  KOKKOS_FORCEINLINE_FUNCTION Cell<Real> fill(Cell<Real> ghost, const Level<Real>& level) const {
    const Real density = ghost[rho] + level.rho;
    ghost[rho_u] = speed * density;
    ghost[rho_theta] = Kokkos::fma(theta, density, -level.rho_theta);
    return ghost;
  }
};

/// What pushes one cell. The default adds -0, which leaves every number as it is.
template <class Real> struct Source {
  Real density = 0;
  Real acceleration = -Real(0);

  KOKKOS_FORCEINLINE_FUNCTION void add_to(Cell<Real>& cell, const Stage<Real>& stage) const {
    cell[rho_w] = Kokkos::fma(stage.h * density, acceleration, cell[rho_w]);
  }
};

/// A steady upward push, which makes gravity waves. Its values are in a table, because computing
/// one takes longer than the rest of a stage, and a pass would wait for the few cells that have it.
template <class Real> struct Updraft {
  Range columns;
  Range rows;
  const Real* accelerations;  ///< of those cells, row by row

  KOKKOS_FUNCTION bool holds(int i, int k) const { return rows.holds(k) && columns.holds(i); }

  /// The push on cell (i, k), whose background is `levels[k]`.
  KOKKOS_FORCEINLINE_FUNCTION Source<Real> at(int i, int k, const Level<Real>* levels) const {
    if (!holds(i, k)) return {};
    return {levels[k].rho,
            accelerations[Index{k - rows.begin} * columns.size() + (i - columns.begin)]};
  }
};

}  // namespace squall::weather
