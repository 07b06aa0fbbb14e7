#pragma once

#include <weather/kernels/physics.hpp>

#include <squall/array/array.hpp>

namespace squall::weather {

/// The half-open range of cell numbers [begin, end).
struct Range {
  int begin = 0;
  int end = 0;

  KOKKOS_FUNCTION bool holds(int n) const { return n >= begin && n < end; }
  KOKKOS_FUNCTION bool meets(Range other, int shift = 0) const {
    return begin < end && other.begin + shift < end && other.end + shift > begin;
  }
};

/// What depends on where a cell is: the background, the walls, the inflow and the updraft.
/// Column i and row k are global numbers. Face n lies just before cell n.
template <class Real> struct Domain {
  int nx;
  int nz;
  double dx;
  double dz;
  const Level<Real>* cell_levels;  ///< for rows -2 to nz + 1
  const Level<Real>* face_levels;  ///< for faces 0 to nz
  Range inflow_rows;
  Real inflow_speed;
  Real inflow_theta;
  Range updraft_columns;
  Range updraft_rows;
  Bump updraft;

  KOKKOS_FORCEINLINE_FUNCTION const Level<Real>& level(int k) const {
    return cell_levels[k + stage_reach];
  }

  template <Axis A> KOKKOS_FORCEINLINE_FUNCTION Face<Real> face(int k) const {
    if constexpr (A == Axis::x) {
      return {level(k), level(k), level(k)};
    } else {
      return {face_levels[k], level(k - 1), level(k)};
    }
  }

  /// The column that a ghost column copies.
  KOKKOS_FUNCTION int wrapped(int i) const { return i < 0 ? i + nx : i >= nx ? i - nx : i; }

  /// Whether face_flux() and advanced() alone serve these cells, ghost cells among them.
  template <Axis A> KOKKOS_FUNCTION bool is_plain(Range columns, Range rows) const {
    const auto meets_periodic = [&](Range own) {
      return own.meets(columns) || own.meets(columns, nx) || own.meets(columns, -nx);
    };
    if (updraft_rows.meets(rows) && meets_periodic(updraft_columns)) return false;
    if constexpr (A == Axis::x) {
      return !(inflow_rows.meets(rows) && meets_periodic({0, stage_reach}));
    } else {
      return rows.begin >= stage_reach && rows.end <= nz - stage_reach;
    }
  }

  /// The flux through any face. Cells of the stencil that lie beyond a wall are ignored. In x, the
  /// inflow enters at face 0, which therefore differs from face nx.
  template <Axis A, bool Viscous, class Pressure>
  KOKKOS_FORCEINLINE_FUNCTION Cell<Real> flux(Stencil<Real> q, int i, int k,
                                              const Stage<Real>& stage, Pressure pressure) const {
    if constexpr (A == Axis::x) {
      if (i < stage_reach && inflow_rows.holds(k)) {
        q.a = injected(q.a, k);
        if (i == 0) q.b = injected(q.b, k);
      }
    } else {
      if (k == 0) q.b = beyond_wall(q.c, 0, -1);
      if (k <= 1) q.a = beyond_wall(k == 0 ? q.c : q.b, 0, k - 2);
      if (k == nz) q.c = beyond_wall(q.b, nz - 1, nz);
      if (k >= nz - 1) q.d = beyond_wall(k == nz ? q.b : q.c, nz - 1, k + 1);
    }
    return face_flux<A, Viscous>(q, face<A>(k), stage, pressure,
                                 A == Axis::z && (k == 0 || k == nz));
  }

  /// Adds one stage of the gravity-wave source to a cell's rho w.
  KOKKOS_FORCEINLINE_FUNCTION void add_updraft(Real& momentum, int i, int k,
                                               const Stage<Real>& stage) const {
    if (!updraft_rows.holds(k) || !updraft_columns.holds(i)) return;
    const auto acceleration = static_cast<Real>(bump_at(updraft, (i + 0.5) * dx, (k + 0.5) * dz));
    momentum = Kokkos::fma(stage.h * level(k).rho, acceleration, momentum);
  }

  /// One whole stage for any cell. `near(n)` is the stage's state n cells further along the axis.
  template <Axis A, bool Viscous, class Near>
  KOKKOS_FORCEINLINE_FUNCTION Cell<Real> advance(const Cell<Real>& start, const Near& near, int i,
                                                 int k, const Stage<Real>& stage) const {
    const Cell<Real> q[]{near(-2), near(-1), near(0), near(1), near(2)};
    const Cell<Real> before =
        flux<A, Viscous>({q[0], q[1], q[2], q[3]}, i, k, stage, PortablePressure{});
    const Cell<Real> after = flux<A, Viscous>({q[1], q[2], q[3], q[4]}, i + (A == Axis::x),
                                              k + (A == Axis::z), stage, PortablePressure{});
    Cell<Real> next = advanced<A>(start, before, after, q[2][rho], stage);
    add_updraft(next[rho_w], i, k, stage);
    return next;
  }

private:
  KOKKOS_FORCEINLINE_FUNCTION Cell<Real> beyond_wall(Cell<Real> nearest, int nearest_row,
                                                     int row) const {
    nearest[rho_u] *= level(row).rho / level(nearest_row).rho;
    nearest[rho_w] = 0;
    return nearest;
  }

  KOKKOS_FORCEINLINE_FUNCTION Cell<Real> injected(Cell<Real> ghost, int k) const {
    const Real density = ghost[rho] + level(k).rho;
    ghost[rho_u] = inflow_speed * density;
    ghost[rho_theta] = Kokkos::fma(inflow_theta, density, -level(k).rho_theta);
    return ghost;
  }
};

/// Owns the tables of a Domain.
template <class Real> class DomainTables {
public:
  explicit DomainTables(const Problem& problem);
  const Domain<Real>& domain() const { return domain_; }

private:
  Array<Level<Real>*> cells_;
  Array<Level<Real>*> faces_;
  Domain<Real> domain_;
};

}  // namespace squall::weather
