#pragma once

// The fluxes of one stage, through the faces of a lane's run of cells. There are three forms, of
// which each can do all that the one before can, at a higher cost. None has a branch between one
// face and the next, so that a GPU can overlap their instructions.
//
// A window holds the two cells before the run, the run, and the cell after it. Face c lies before
// cell c of the run. `leaving(c)` is its flux as the cell before the face feels it, and
// `entering(c, leaving)` as the cell after it does.

#include <weather/physics/domain.hpp>

namespace squall::weather {

/// Where a run lies: its first cell is cell (i, k), and `faces[c]` is the background at face c.
template <class R, Axis A, bool Viscous, int Cells, class Faces> struct Run {
  using Real = R;
  using Window = Cell<Real>[Cells + 3];
  static constexpr Axis axis = A;
  static constexpr int cells = Cells;

  const Domain<Real>& domain;
  const Faces& faces;
  int i;
  int k;

  KOKKOS_FORCEINLINE_FUNCTION static Stencil<Real> stencil(const Window& window, int c) {
    return {{window[c], window[c + 1], window[c + 2], window[c + 3]}};
  }

  template <class Pressure>
  KOKKOS_FORCEINLINE_FUNCTION Cell<Real> flux(const Stencil<Real>& q, int c,
                                              const Stage<Real>& stage, Pressure&& pressure,
                                              bool wall = false) const {
    return face_flux<A, Viscous>(q, faces[c], stage, pressure, wall);
  }
};

/// A pressure that has been computed already.
template <class Real> struct KnownPressure {
  Real excess;
  KOKKOS_FORCEINLINE_FUNCTION Real operator()(Real /*delta*/) const { return excess; }
};

/// For a run far from walls and open edges. It hopes that the pressure's polynomial is enough, and
/// has `failed` if that was not so.
template <class Run, class Real = typename Run::Real> class SpeculativeFluxes {
public:
  static constexpr bool may_fail = true;

  KOKKOS_FORCEINLINE_FUNCTION SpeculativeFluxes(const Run& run, typename Run::Window& window,
                                                const Stage<Real>& stage)
      : run_(run), window_(window), stage_(stage) {}

  KOKKOS_FORCEINLINE_FUNCTION Cell<Real> leaving(int c) {
    return run_.flux(Run::stencil(window_, c), c, stage_, [&](Real delta) {
      failed_ |= strays(delta);
      return polynomial_excess<Real>(delta);
    });
  }
  KOKKOS_FORCEINLINE_FUNCTION Cell<Real> entering(int /*c*/, const Cell<Real>& leaving) const {
    return leaving;
  }
  KOKKOS_FORCEINLINE_FUNCTION bool failed() const { return failed_; }

private:
  const Run& run_;
  const typename Run::Window& window_;
  const Stage<Real>& stage_;
  bool failed_ = false;
};

/// For any pressure, and for walls.
template <class Run, class Real = typename Run::Real> class CarefulFluxes {
public:
  static constexpr bool may_fail = false;

  KOKKOS_FORCEINLINE_FUNCTION CarefulFluxes(const Run& run, typename Run::Window& window,
                                            const Stage<Real>& stage)
      : run_(run), window_(window), stage_(stage) {
    if constexpr (Run::axis == Axis::z)
      run.domain.walls.template set_ghosts<stage_reach>(window, run.k - stage_reach);
    SQUALL_UNROLL
    for (int c = 0; c < Run::cells; ++c)
      excess_[c] = departure(Run::stencil(window, c), run.faces[c]);
    to_excess(excess_);
  }

  KOKKOS_FORCEINLINE_FUNCTION Cell<Real> leaving(int c) const {
    return run_.flux(Run::stencil(window_, c), c, stage_, KnownPressure<Real>{excess_[c]},
                     Run::axis == Axis::z && run_.domain.walls.is_wall(run_.k + c));
  }
  KOKKOS_FORCEINLINE_FUNCTION Cell<Real> entering(int /*c*/, const Cell<Real>& leaving) const {
    return leaving;
  }

private:
  const Run& run_;
  const typename Run::Window& window_;
  const Stage<Real>& stage_;
  Real excess_[Run::cells];
};

/// For a run along x whose row may be open. The jet then fills the cells left of x = 0 for faces 0
/// and 1, so that face 0, the inlet, has two fluxes. The grid must be at least a run wide.
template <class Run, class Real = typename Run::Real> class OpenFluxes {
public:
  static constexpr bool may_fail = false;

  KOKKOS_FORCEINLINE_FUNCTION OpenFluxes(const Run& run, typename Run::Window& window,
                                         const Stage<Real>& stage)
      : run_(run), window_(window), stage_(stage) {
    Stencil<Real> inlet = Run::stencil(window, 0);
    SQUALL_UNROLL
    for (int c = 0; c < Run::cells; ++c) {
      excess_[c] = departure(stencil(c), run.faces[c]);
      if (is_face(c, 0)) inlet = Run::stencil(window, c);
    }
    inlet.cells[0] = filled(inlet.cells[0]);
    inlet.cells[1] = filled(inlet.cells[1]);
    excess_[Run::cells] = departure(inlet, run.faces[0]);
    to_excess(excess_);
    inflow_ = run.flux(inlet, 0, stage, KnownPressure<Real>{excess_[Run::cells]});
  }

  KOKKOS_FORCEINLINE_FUNCTION Cell<Real> leaving(int c) const {
    return run_.flux(stencil(c), c, stage_, KnownPressure<Real>{excess_[c]});
  }
  KOKKOS_FORCEINLINE_FUNCTION Cell<Real> entering(int c, Cell<Real> flux) const {
    if (is_face(c, 0)) flux = inflow_;
    return flux;
  }

private:
  /// Whether face c of the run is this face of an open row, or a copy of it among ghost cells.
  KOKKOS_FORCEINLINE_FUNCTION bool is_face(int c, int face) const {
    return run_.domain.is_open(run_.k) && run_.domain.wrapped(run_.i + c) == face;
  }

  KOKKOS_FORCEINLINE_FUNCTION Cell<Real> filled(const Cell<Real>& cell) const {
    return run_.domain.inflow.fill(cell, run_.faces[0].at);
  }

  KOKKOS_FORCEINLINE_FUNCTION Stencil<Real> stencil(int c) const {
    Stencil<Real> q = Run::stencil(window_, c);
    const Cell<Real> jet = filled(q.cells[0]);
    SQUALL_UNROLL
    for (int v = 0; v < variables; ++v) q.cells[0][v] = is_face(c, 1) ? jet[v] : q.cells[0][v];
    return q;
  }

  const Run& run_;
  const typename Run::Window& window_;
  const Stage<Real>& stage_;
  Real excess_[Run::cells + 1];  // the last is the inlet's
  Cell<Real> inflow_;
};

}  // namespace squall::weather
