#pragma once

#include <weather/physics/flux.hpp>
#include <weather/physics/forcing.hpp>
#include <weather/physics/walls.hpp>

#include <squall/array/array.hpp>
#include <squall/comm/decomposition.hpp>

namespace squall::weather {

/// All that depends on where a cell is: the background, the walls and the forcing.
/// Column i and row k are numbered over the whole grid. Face n lies just before cell n.
template <class Real> struct Domain {
  int nx;
  int nz;
  const Level<Real>* cell_levels;  ///< for rows -2 to nz + 1
  const Level<Real>* face_levels;  ///< for faces 0 to nz
  Walls<Real> walls;
  Inflow<Real> inflow;
  Updraft<Real> updraft;

  KOKKOS_FORCEINLINE_FUNCTION const Level<Real>& level(int k) const { return cell_levels[k]; }

  template <Axis A> KOKKOS_FORCEINLINE_FUNCTION Face<Real> face(int k) const {
    if constexpr (A == Axis::x) {
      return {level(k), level(k), level(k)};
    } else {
      return {face_levels[k], level(k - 1), level(k)};
    }
  }

  /// The column that a ghost column copies.
  KOKKOS_FUNCTION int wrapped(int i) const { return i < 0 ? i + nx : i >= nx ? i - nx : i; }

  /// Whether row k's left edge is open. Its faces 0 and 1 then need flux(), and face 0 differs from
  /// face nx.
  KOKKOS_FUNCTION bool is_open(int k) const { return inflow.rows.holds(k); }

  /// Whether add_sources() may change any cell of these rows, or of this box.
  KOKKOS_FUNCTION bool has_sources(Range rows) const { return updraft.rows.meets(rows); }
  KOKKOS_FUNCTION bool has_sources(Range columns, Range rows) const {
    return has_sources(rows) && meets_periodic(updraft.columns, columns);
  }

  /// Whether face_flux() and updated() alone serve this box of cells, which may have ghost cells.
  template <Axis A> KOKKOS_FUNCTION bool is_plain(Range columns, Range rows) const {
    return !has_sources(columns, rows) && !has_boundary<A>(columns, rows);
  }

  /// Whether a sweep of this box meets an open edge or a wall.
  template <Axis A> KOKKOS_FUNCTION bool has_boundary(Range columns, Range rows) const {
    if constexpr (A == Axis::x) {
      return inflow.rows.meets(rows) && meets_periodic({0, stage_reach}, columns);
    } else {
      return walls.is_near(rows.begin) || walls.is_near(rows.end);
    }
  }

  /// The flux through any face. Cells of the stencil that lie beyond a wall are ignored.
  template <Axis A, bool Viscous, int Reach>
  KOKKOS_FORCEINLINE_FUNCTION Cell<Real> flux(Stencil<Real, Reach> q, int i, int k,
                                              const Stage<Real>& stage) const {
    if constexpr (A == Axis::x) {
      if (i < Reach && is_open(k)) {
        SQUALL_UNROLL
        for (int n = 0; n < Reach; ++n) {
          if (i + n < Reach) q.cells[n] = inflow.fill(q.cells[n], level(k));
        }
      }
    } else {
      walls.template set_ghosts<Reach>(q.cells, k - Reach);
    }
    return face_flux<A, Viscous>(q, face<A>(k), stage, PortablePressure{},
                                 A == Axis::z && walls.is_wall(k));
  }

  KOKKOS_FORCEINLINE_FUNCTION Source<Real> source(int i, int k) const {
    return updraft.at(i, k, cell_levels);
  }

  /// Adds one stage of every source to a cell that updated() has made.
  KOKKOS_FORCEINLINE_FUNCTION void add_sources(Cell<Real>& cell, int i, int k,
                                               const Stage<Real>& stage) const {
    if (updraft.holds(i, k)) source(i, k).add_to(cell, stage);
  }

  /// One whole stage for any cell. `near(n)` is the stage's state n cells further along the axis.
  template <Axis A, bool Viscous, int Reach = stage_reach, class Near>
  KOKKOS_FORCEINLINE_FUNCTION Cell<Real> advance(const Cell<Real>& start, const Near& near, int i,
                                                 int k, const Stage<Real>& stage) const {
    Stencil<Real, Reach> q;
    SQUALL_UNROLL
    for (int n = 0; n < 2 * Reach; ++n) q.cells[n] = near(n - Reach);
    const Cell<Real> before = flux<A, Viscous>(q, i, k, stage);
    SQUALL_UNROLL
    for (int n = 1; n < 2 * Reach; ++n) q.cells[n - 1] = q.cells[n];
    q.cells[2 * Reach - 1] = near(Reach);
    const Cell<Real> after = flux<A, Viscous>(q, i + (A == Axis::x), k + (A == Axis::z), stage);
    Cell<Real> next = updated<A>(start, before, after, q.before(1)[rho], stage);
    add_sources(next, i, k, stage);
    return next;
  }

private:
  /// Whether `columns` holds one of `own`, or a ghost column that copies one.
  KOKKOS_FUNCTION bool meets_periodic(Range own, Range columns) const {
    return own.meets(columns) || own.meets(columns, nx) || own.meets(columns, -nx);
  }
};

/// Owns the tables of a Domain.
template <class Real> class DomainTables {
public:
  /// A domain without sources, which is enough to read a state.
  explicit DomainTables(const Problem& problem);
  /// A domain with the sources of one block and its ghost cells.
  DomainTables(const Problem& problem, const Subdomain& block);

  const Domain<Real>& domain() const { return domain_; }

private:
  Array<Level<Real>*> cells_;
  Array<Level<Real>*> faces_;
  Array<Real**> accelerations_;
  Domain<Real> domain_;
};

}  // namespace squall::weather
