#pragma once

#include <weather/physics/cell.hpp>

#include <squall/runtime/traits.hpp>

namespace squall::weather {

/// The floor and the lid.
template <class Real> struct Walls {
  int nz;
  WallKind kind;
  /// By the depth beyond the wall, a row's background density over that of the next row in. The
  /// last row inside has the depth 0.
  Real floor_ratios[wide_reach + 1];
  Real lid_ratios[wide_reach + 1];

  KOKKOS_FUNCTION bool is_wall(int face) const { return face == 0 || face == nz; }

  /// Whether the flux through a face depends on ghost cells.
  KOKKOS_FUNCTION bool is_near(int face) const {
    return face < stage_reach || face > nz - stage_reach;
  }

  /// Sets the ghost cells among N cells of a column, the first of which is in row k. They are right
  /// for each face of the grid that has `Reach` of these cells on either side.
  template <int Reach, int N>
  KOKKOS_FORCEINLINE_FUNCTION void set_ghosts(Cell<Real> (&cells)[N], int k) const {
    if (k >= 0 && k + N <= nz) return;
    if (kind == WallKind::copy) {
      set_each<WallKind::copy, Reach>(cells, k);
    } else {
      set_each<WallKind::linear, Reach>(cells, k);
    }
  }

private:
  /// Intel's OpenCL compiler for CPUs mixes up the lid's ratios if it may combine their loads.
  using Ratio = std::conditional_t<ExecTraits<>::backend == Backend::sycl, volatile Real, Real>;

  /// Every place is a constant once these loops are unrolled, so that a GPU can keep the cells in
  /// registers.
  template <WallKind Kind, int Reach, int N>
  KOKKOS_FORCEINLINE_FUNCTION void set_each(Cell<Real> (&cells)[N], int k) const {
    if (k < 0) {
      SQUALL_UNROLL
      for (int n = N - 2; n >= 0; --n) {
        if (k + n < 0) cells[n] = any_ghost<Kind, Reach>(cells, n, 1, -k - n, floor_ratios);
      }
    }
    if (k + N <= nz) return;
    SQUALL_UNROLL
    for (int n = 1; n < N; ++n) {
      if (k + n >= nz) cells[n] = any_ghost<Kind, Reach>(cells, n, -1, k + n - nz + 1, lid_ratios);
    }
  }

  /// Makes the depth a constant too. With a variable one, AMD's GPUs run out of registers.
  template <WallKind Kind, int Reach, int N>
  KOKKOS_FORCEINLINE_FUNCTION static Cell<Real> any_ghost(const Cell<Real> (&cells)[N], int n,
                                                          int inwards, int depth,
                                                          const Real (&ratios)[wide_reach + 1]) {
    if (depth == 1) return ghost<Kind>(cells, n, inwards, 1, ratios);
    if (depth == 2 || Reach == stage_reach) return ghost<Kind>(cells, n, inwards, 2, ratios);
    return ghost<Kind>(cells, n, inwards, 3, ratios);
  }

  /// The ghost in place n, from the places further in.
  template <WallKind Kind, int N>
  KOKKOS_FORCEINLINE_FUNCTION static Cell<Real> ghost(const Cell<Real> (&cells)[N], int n,
                                                      int inwards, int depth,
                                                      const Real (&ratios)[wide_reach + 1]) {
    const auto inner = [&](int places) {
      return cells[Kokkos::clamp(n + inwards * places, 0, N - 1)];
    };
    const Ratio* const at_depth = ratios + depth;
    const Real ratio = at_depth[0];
    const Cell<Real> next = inner(1);
    if (Kind == WallKind::copy) return {{next[rho], next[rho_u] * ratio, 0, next[rho_theta]}};

    const Cell<Real> beyond = inner(2);
    const Real beyond_rho_u = beyond[rho_u] * at_depth[-1];
    return {{Kokkos::fma(Real(2), next[rho], -beyond[rho]),
             Kokkos::fma(Real(2), next[rho_u], -beyond_rho_u) * ratio, -inner(2 * depth - 1)[rho_w],
             Kokkos::fma(Real(2), next[rho_theta], -beyond[rho_theta])}};
  }
};

}  // namespace squall::weather
