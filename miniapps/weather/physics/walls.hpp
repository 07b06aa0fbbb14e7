#pragma once

#include <weather/physics/cell.hpp>

namespace squall::weather {

/// The floor and the lid.
template <class Real> struct Walls {
  int nz;
  Real floor_ratios[2];  ///< each ghost row's background density over that of the next row in
  Real lid_ratios[2];

  KOKKOS_FUNCTION bool is_wall(int face) const { return face == 0 || face == nz; }

  /// Whether the flux through a face depends on ghost cells.
  KOKKOS_FUNCTION bool is_near(int face) const {
    return face < stage_reach || face > nz - stage_reach;
  }

  /// Sets the ghost cells among N cells of a column, the first of which is in row k.
  template <int N>
  KOKKOS_FORCEINLINE_FUNCTION void set_ghosts(Cell<Real> (&cells)[N], int k) const {
    if (k >= 0 && k + N <= nz) return;
    SQUALL_UNROLL
    for (int n = N - 2; n >= 0; --n) {
      if (k + n < 0)
        cells[n] = ghost(cells[n + 1], k + n == -1 ? floor_ratios[0] : floor_ratios[1]);
    }
    SQUALL_UNROLL
    for (int n = 1; n < N; ++n) {
      if (k + n >= nz) cells[n] = ghost(cells[n - 1], k + n == nz ? lid_ratios[0] : lid_ratios[1]);
    }
  }

private:
  KOKKOS_FORCEINLINE_FUNCTION static Cell<Real> ghost(const Cell<Real>& inner, Real density_ratio) {
    return {{inner[rho], inner[rho_u] * density_ratio, 0, inner[rho_theta]}};
  }
};

}  // namespace squall::weather
