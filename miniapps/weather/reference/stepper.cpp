// The `reference` variant. Each kernel here applies one function of scheme.hpp to every cell or
// face of this rank's block, and the class at the end puts the kernels in order.

#include <weather/reference/cells.hpp>
#include <weather/stepper.hpp>

#include <squall/array/transfer.hpp>

namespace squall::weather {
namespace reference {

/// The grid and the settings, in a form that a kernel can copy. Face n lies just before cell n.
struct Grid {
  int nz;
  int i_first, i_last;  // this rank's columns
  int k_first, k_last;  // and rows
  double Lx, Lz, dx, dz;
  double beta, nu;
  double A;                       // of the updraft
  double U, theta_in;             // of the inflow
  Array_F<Background*> air;       // at the centres of rows -2 to nz + 1
  Array_F<Background*> face_air;  // at the faces 0 to nz between rows

  Bounds<2> cells() const { return Bounds<2>({k_first, k_last}, {i_first, i_last}); }
  Bounds<2> faces(Axis axis) const {
    return axis == Axis::x ? Bounds<2>({k_first, k_last}, {i_first, i_last + 1})
                           : Bounds<2>({k_first, k_last + 1}, {i_first, i_last});
  }
  double spacing(Axis axis) const { return axis == Axis::x ? dx : dz; }
};

/// The background at the heights (k + offset) dz, for k from `first` to `last`.
Array_F<Background*> tabulate(const Problem& p, Index first, Index last, double offset) {
  const Array_F<Background*, Kokkos::HostSpace> table("squall::weather::air", {first, last});
  for (Index k = first; k <= last; ++k)
    table(k) =
        background((static_cast<double>(k) + offset) * p.dz(), p.theta, p.buoyancy_frequency);
  return table.createDeviceCopy();
}

Grid make_grid(const Problem& p, const Decomposition& block) {
  return {.nz = static_cast<int>(p.nz),
          .i_first = static_cast<int>(block.x.own.first),
          .i_last = static_cast<int>(block.x.own.end() - 1),
          .k_first = static_cast<int>(block.z.own.first),
          .k_last = static_cast<int>(block.z.own.end() - 1),
          .Lx = p.length,
          .Lz = p.height,
          .dx = p.dx(),
          .dz = p.dz(),
          .beta = p.hyperviscosity,
          .nu = p.viscosity,
          .A = p.updraft,
          .U = p.inflow,
          .theta_in = p.theta - 2,
          .air = tabulate(p, -2, p.nz + 1, 0.5),
          .face_air = tabulate(p, 0, p.nz, 0)};
}

template <class Real>
void set_walls(const DefaultExec& exec, const Grid& grid, const Cells<Real>& q) {
  parallel_for(
      exec, "squall::weather::walls", Bounds<2>({1, 2}, {grid.i_first, grid.i_last}),
      KOKKOS_LAMBDA(int depth, int i) {
        const int top = grid.nz - 1;
        if (grid.k_first == 0) q.set(i, -depth, wall(q(i, 0), grid.air(0), grid.air(-depth)));
        if (grid.k_last == top)
          q.set(i, top + depth, wall(q(i, top), grid.air(top), grid.air(top + depth)));
      });
}

template <class Real>
void set_inflow(const DefaultExec& exec, const Grid& grid, const Cells<Real>& q) {
  if (grid.U == 0 || grid.i_first != 0) return;
  parallel_for(
      exec, "squall::weather::inflow", Bounds<2>({grid.k_first, grid.k_last}, {-2, -1}),
      KOKKOS_LAMBDA(int k, int i) {
        if (Kokkos::abs((k + 0.5) * grid.dz - 0.75 * grid.Lz) <= grid.Lz / 16)
          q.set(i, k, inflow(q(i, k), grid.air(k), grid.U, grid.theta_in));
      });
}

/// The four cells around the face before cell (i, k).
template <Axis axis, class Real>
KOKKOS_FUNCTION Kokkos::Array<Vector, 4> stencil(const Cells<Real>& q, int i, int k) {
  if (axis == Axis::x) return {q(i - 2, k), q(i - 1, k), q(i, k), q(i + 1, k)};
  return {q(i, k - 2), q(i, k - 1), q(i, k), q(i, k + 1)};
}

template <Axis axis, bool viscous, class Real>
void compute_fluxes(const DefaultExec& exec, const Grid& grid, const Cells<Real>& q, double h,
                    const Cells<Real>& fluxes) {
  const double delta = grid.spacing(axis);
  parallel_for(
      exec, "squall::weather::flux", grid.faces(axis), KOKKOS_LAMBDA(int k, int i) {
        const auto [a, b, c, d] = stencil<axis>(q, i, k);
        const Background air = axis == Axis::x ? grid.air(k) : grid.face_air(k);
        const bool is_wall = axis == Axis::z && (k == 0 || k == grid.nz);
        Vector F = flux<axis>(a, b, c, d, air, is_wall, delta, h, grid.beta);
        if (viscous && !is_wall) {
          const Background air_b = grid.air(axis == Axis::x ? k : k - 1);
          F = add_diffusion(F, a, b, c, d, air, air_b, grid.air(k), delta, grid.nu);
        }
        fluxes.set(i, k, F);
      });
}

template <Axis axis, class Real>
void compute_tendencies(const DefaultExec& exec, const Grid& grid, const Cells<Real>& q,
                        const Cells<Real>& fluxes, const Cells<Real>& tendencies) {
  const double delta = grid.spacing(axis);
  parallel_for(
      exec, "squall::weather::tendency", grid.cells(), KOKKOS_LAMBDA(int k, int i) {
        const double x = (i + 0.5) * grid.dx;
        const double z = (k + 0.5) * grid.dz;
        const double S = grid.A != 0 ? updraft(x, z, grid.air(k), grid.A, grid.Lx) : 0;
        const Vector F_after = axis == Axis::x ? fluxes(i + 1, k) : fluxes(i, k + 1);
        tendencies.set(i, k, tendency<axis>(q(i, k), fluxes(i, k), F_after, delta, S));
      });
}

template <class Real>
void update_cells(const DefaultExec& exec, const Grid& grid, const Cells<Real>& q,
                  const Cells<Real>& tendencies, double h, const Cells<Real>& result) {
  parallel_for(
      exec, "squall::weather::update", grid.cells(),
      KOKKOS_LAMBDA(int k, int i) { result.set(i, k, update(q(i, k), tendencies(i, k), h)); });
}

template <class Real> class ReferenceStepper : public Stepper {
public:
  explicit ReferenceStepper(const Setup& setup)
      : exec_(setup.instance.as<DefaultExec>()),
        grid_(make_grid(setup.problem, setup.block)),
        q_(exec_, "squall::weather::state", setup.block),
        q_stage_(exec_, "squall::weather::stage_state", setup.block),
        fluxes_(exec_, "squall::weather::fluxes", setup.block),
        tendencies_(exec_, "squall::weather::tendencies", setup.block),
        x_neighbours_(setup.comm, setup.halo_path, setup.block),
        z_neighbours_(setup.comm, setup.halo_path, setup.block) {}

  /// Even steps sweep x and then z, and odd steps z and then x.
  void advance(Index first, Index count, double dt) override {
    for (Index number = first; number < first + count; ++number) {
      const Index step = number / 2;
      if (step % 2 == number % 2) {
        sweep<Axis::x>(dt);
      } else {
        sweep<Axis::z>(dt);
      }
    }
  }

  StateView state() const override {
    const auto columns = static_cast<Index>(q_.values.extent(0));
    const Index row = 4 * columns;
    return {q_.values.data() + 2 * row + 2, columns, row};  // It starts after the ghost cells.
  }

  double bytes_a_cell() const override { return values_moved_ * sizeof(Real); }

private:
  template <Axis axis> void sweep(double dt) {
    stage<axis>(q_, dt / 3, q_stage_);
    stage<axis>(q_stage_, dt / 2, q_stage_);
    stage<axis>(q_stage_, dt, q_);
  }

  /// result = q + h T(from)
  template <Axis axis> void stage(const Cells<Real>& from, double h, const Cells<Real>& result) {
    if constexpr (axis == Axis::x) {
      x_neighbours_.exchange(exec_, from);
      set_inflow(exec_, grid_, from);
    } else {
      z_neighbours_.exchange(exec_, from);
      set_walls(exec_, grid_, from);
    }
    if (grid_.nu > 0) {
      compute_fluxes<axis, true>(exec_, grid_, from, h, fluxes_);
    } else {
      compute_fluxes<axis, false>(exec_, grid_, from, h, fluxes_);
    }
    compute_tendencies<axis>(exec_, grid_, from, fluxes_, tendencies_);
    update_cells(exec_, grid_, q_, tendencies_, h, result);
    // What the three kernels read and write for a cell. Gravity needs its density.
    values_moved_ += (4 + 4) + (4 + (axis == Axis::z ? 1 : 0) + 4) + (8 + 4);
  }

  DefaultExec exec_;
  Grid grid_;
  Cells<Real> q_;
  Cells<Real> q_stage_;
  Cells<Real> fluxes_;
  Cells<Real> tendencies_;
  Neighbours<Real, Axis::x> x_neighbours_;
  Neighbours<Real, Axis::z> z_neighbours_;
  double values_moved_ = 0;
};

}  // namespace reference

std::unique_ptr<Stepper> make_reference(const Setup& setup) {
  return make_stepper<reference::ReferenceStepper>(setup);
}

}  // namespace squall::weather
