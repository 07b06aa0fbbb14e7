#pragma once

#include <weather/physics/domain.hpp>
#include <weather/solver/stepper.hpp>
#include <weather/tuned/grid_halo.hpp>

namespace squall::weather {

/// This rank's part of the problem, as the kernels of a sweep need it.
template <class Real> struct Block {
  DefaultExec exec;
  int nx, nz;  // its size
  int i0, k0;  // the numbers of its first cell in the whole grid
  DomainTables<Real> tables;
  Array<Real***> cells;

  explicit Block(const Setup& setup)
      : exec(setup.instance.as<DefaultExec>()),
        nx(static_cast<int>(setup.block.x.own.size)),
        nz(static_cast<int>(setup.block.z.own.size)),
        i0(static_cast<int>(setup.block.x.own.first)),
        k0(static_cast<int>(setup.block.z.own.first)),
        tables(setup.problem, setup.block),
        cells(allocate_cells<Real>("squall::weather::state", nx, nz)) {}
};

template <class Real> using Stages = Kokkos::Array<Stage<Real>, 3>;

/// Steps alternate their order, x z | z x | x z, so every odd sweep shares its axis with the next.
constexpr Axis axis_of(Index sweep) { return (sweep + 1) / 2 % 2 == 0 ? Axis::x : Axis::z; }

/// Splits steps into sweeps, and hands those to `Sweeps`, which is the part in which `staged` and
/// `tuned` differ. That class has:
///   Sweeps(block)                  to allocate its own arrays;
///   halo_depth(split)              the ghost cells that it wants along an axis;
///   run<Axis, Viscous>(block, halo, stages, repeats)
///                                  to take block.cells through one sweep or two;
///   values_moved                   what one run reads and writes for a cell.
template <class Real, class Sweeps> class SplitStepper : public Stepper {
public:
  explicit SplitStepper(const Setup& setup)
      : problem_(setup.problem),
        block_(setup),
        x_halo_(setup.comm, setup.block, Sweeps::halo_depth(setup.block.x)),
        z_halo_(setup.comm, setup.block, Sweeps::halo_depth(setup.block.z)),
        sweeps_(block_) {}

  void advance(Index first, Index count, double dt) override {
    for (Index sweep = first; sweep < first + count;) {
      const int most = sweep % 2 == 1 && sweep + 1 < first + count ? 2 : 1;
      sweep += axis_of(sweep) == Axis::x ? run(x_halo_, problem_.dx(), dt, most)
                                         : run(z_halo_, problem_.dz(), dt, most);
    }
  }

  StateView state() const override {
    const CellArray<Real> field(block_.cells);
    return {field.data, field.pitch, field.row};
  }

  double bytes_a_cell() const override { return values_moved_ * sizeof(Real); }

private:
  /// Runs up to `most` sweeps at once, as the halo's depth allows, and returns how many.
  template <Axis A> int run(GridHalo<Real, A>& halo, double spacing, double dt, int most) {
    Stages<Real> stages;
    for (int s = 0; s < 3; ++s) {
      const double h = dt / (3 - s);
      const double beta = problem_.hyperviscosity + problem_.damping_rate * h;
      stages[s] = {static_cast<Real>(h), static_cast<Real>(h / (face_scale * spacing)),
                   static_cast<Real>(face_scale * beta * spacing / (16 * h)),
                   static_cast<Real>(problem_.viscosity / spacing)};
    }
    const int repeats = halo.depth() >= most * sweep_reach ? most : 1;
    if (problem_.viscosity > 0) {
      sweeps_.template run<A, true>(block_, halo, stages, repeats);
    } else {
      sweeps_.template run<A, false>(block_, halo, stages, repeats);
    }
    values_moved_ += Sweeps::values_moved;
    return repeats;
  }

  Problem problem_;
  Block<Real> block_;
  GridHalo<Real, Axis::x> x_halo_;
  GridHalo<Real, Axis::z> z_halo_;
  Sweeps sweeps_;
  double values_moved_ = 0;
};

}  // namespace squall::weather
