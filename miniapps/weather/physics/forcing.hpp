#pragma once

// The two forcings. No kernel names either: kernels see them through Domain, as sources in some
// cells and as rows whose left edge is open.

#include <weather/physics/bump.hpp>
#include <weather/physics/cell.hpp>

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

/// A steady upward push, which makes gravity waves.
template <class Real> struct Updraft {
  Range columns;
  Range rows;
  Bump shape;  ///< of the acceleration
  double dx;
  double dz;

  /// Adds one stage of it to cell (i, k), whose background is `levels[k]`.
  KOKKOS_FORCEINLINE_FUNCTION void push(Cell<Real>& cell, int i, int k, const Level<Real>* levels,
                                        const Stage<Real>& stage) const {
    if (!rows.holds(k) || !columns.holds(i)) return;
    cell[rho_w] = Kokkos::fma(stage.h * levels[k].rho,
                              acceleration(shape, (i + 0.5) * dx, (k + 0.5) * dz), cell[rho_w]);
  }

private:
  /// Out of line, since few cells need it, and it would cost every GPU thread registers.
  __attribute__((noinline)) KOKKOS_FUNCTION static Real acceleration(Bump bump, double x,
                                                                     double z) {
    return static_cast<Real>(bump_at(bump, x, z));
  }
};

}  // namespace squall::weather
