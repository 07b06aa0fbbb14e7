// The `reference` variant. Each kernel here applies one function of scheme.hpp to every cell or
// face of this rank's block, and the class at the end puts the kernels in order.

#include <weather/reference/cells.hpp>
#include <weather/reference/grid.hpp>
#include <weather/solver/stepper.hpp>

#include <squall/array/transfer.hpp>

namespace squall::weather {
namespace reference {

template <class Real>
void set_walls(const DefaultExec& exec, const Grid& grid, const Cells<Real>& q) {
  parallel_for(
      exec, "squall::weather::walls", Bounds<2>({1, grid.ghosts}, {grid.i_first, grid.i_last}),
      KOKKOS_LAMBDA(int n, int i) {
        // `near` is the row at the wall, and `out` the direction that leads through it.
        const auto set_ghost = [&](int near, int out) {
          const int far = near - out;
          const int ghost = near + n * out;
          q.set(i, ghost,
                grid.linear_walls ? linear_wall(q(i, near), q(i, far), q(i, near - (n - 1) * out),
                                                n, grid.air(near), grid.air(far), grid.air(ghost))
                                  : wall(q(i, near), grid.air(near), grid.air(ghost)));
        };
        if (grid.k_first == 0) set_ghost(0, -1);
        if (grid.k_last == grid.nz - 1) set_ghost(grid.nz - 1, 1);
      });
}

template <class Real>
void set_inflow(const DefaultExec& exec, const Grid& grid, const Cells<Real>& q) {
  if (grid.U == 0 || grid.i_first != 0) return;
  parallel_for(
      exec, "squall::weather::inflow", Bounds<2>({grid.k_first, grid.k_last}, {-grid.ghosts, -1}),
      KOKKOS_LAMBDA(int k, int i) {
        if (Kokkos::abs((k + 0.5) * grid.dz - 0.75 * grid.Lz) <= grid.Lz / 16)
          q.set(i, k, inflow(q(i, k), grid.air(k), grid.U, grid.theta_in));
      });
}

/// The cell that is n places along the axis from cell (i, k).
template <Axis axis, class Real>
KOKKOS_FUNCTION Vector along(const Cells<Real>& q, int i, int k, int n) {
  return axis == Axis::x ? q(i + n, k) : q(i, k + n);
}

template <Axis axis, bool viscous, class Real>
void compute_fluxes(const DefaultExec& exec, const Grid& grid, const Cells<Real>& q, double h,
                    const Cells<Real>& fluxes) {
  const double delta = grid.spacing(axis);
  const double beta = grid.beta_0 + grid.R * h;
  parallel_for(
      exec, "squall::weather::flux", grid.faces(axis), KOKKOS_LAMBDA(int k, int i) {
        const Vector a = along<axis>(q, i, k, -2);
        const Vector b = along<axis>(q, i, k, -1);
        const Vector c = along<axis>(q, i, k, 0);
        const Vector d = along<axis>(q, i, k, 1);
        const Face face = grid.ghosts == 2 ? fourth_order(a, b, c, d)
                                           : sixth_order(along<axis>(q, i, k, -3), a, b, c, d,
                                                         along<axis>(q, i, k, 2));
        const Background air = axis == Axis::x ? grid.air(k) : grid.face_air(k);
        const bool is_wall = axis == Axis::z && (k == 0 || k == grid.nz);
        Vector F = flux<axis>(face, air, is_wall, delta, h, beta);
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
        q_(exec_, "squall::weather::state", setup.block, grid_.ghosts),
        q_stage_(exec_, "squall::weather::stage_state", setup.block, grid_.ghosts),
        fluxes_(exec_, "squall::weather::fluxes", setup.block, grid_.ghosts),
        tendencies_(exec_, "squall::weather::tendencies", setup.block, grid_.ghosts),
        x_neighbours_(setup, Axis::x, q_),
        z_neighbours_(setup, Axis::z, q_) {}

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

  StateView state() const override { return q_.view(grid_.ghosts); }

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
  Neighbours<Real> x_neighbours_;
  Neighbours<Real> z_neighbours_;
  double values_moved_ = 0;
};

}  // namespace reference

std::unique_ptr<Stepper> make_reference(const Setup& setup) {
  return make_stepper<reference::ReferenceStepper>(setup);
}

}  // namespace squall::weather
