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
  Real floor_ratios[2];  ///< each ghost row's background density over that of the next row in
  Real lid_ratios[2];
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

  KOKKOS_FUNCTION bool is_wall(int face) const { return face == 0 || face == nz; }

  /// Sets the ghost cells among N cells of a column, the first of which is in row k.
  template <int N>
  KOKKOS_FORCEINLINE_FUNCTION void set_wall_ghosts(Cell<Real> (&cells)[N], int k) const {
    if (k >= 0 && k + N <= nz) return;
    SQUALL_UNROLL
    for (int n = N - 2; n >= 0; --n) {
      if (k + n < 0)
        cells[n] = beyond_wall(cells[n + 1], k + n == -1 ? floor_ratios[0] : floor_ratios[1]);
    }
    SQUALL_UNROLL
    for (int n = 1; n < N; ++n) {
      if (k + n >= nz)
        cells[n] = beyond_wall(cells[n - 1], k + n == nz ? lid_ratios[0] : lid_ratios[1]);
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
      Cell<Real> cells[]{q.a, q.b, q.c, q.d};
      set_wall_ghosts(cells, k - 2);
      q = {cells[0], cells[1], cells[2], cells[3]};
    }
    return face_flux<A, Viscous>(q, face<A>(k), stage, pressure, A == Axis::z && is_wall(k));
  }

  /// Adds one stage of the gravity-wave source to a cell's rho w.
  KOKKOS_FORCEINLINE_FUNCTION void add_updraft(Real& momentum, int i, int k,
                                               const Stage<Real>& stage) const {
    if (!updraft_rows.holds(k) || !updraft_columns.holds(i)) return;
    momentum = Kokkos::fma(stage.h * level(k).rho,
                           acceleration(updraft, (i + 0.5) * dx, (k + 0.5) * dz), momentum);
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
  KOKKOS_FORCEINLINE_FUNCTION static Cell<Real> beyond_wall(const Cell<Real>& inner,
                                                            Real density_ratio) {
    return {{inner[rho], inner[rho_u] * density_ratio, 0, inner[rho_theta]}};
  }

  /// Out of line, since few cells need it, and it would cost every GPU thread registers.
  __attribute__((noinline)) KOKKOS_FUNCTION static Real acceleration(Bump bump, double x,
                                                                     double z) {
    return static_cast<Real>(bump_at(bump, x, z));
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
