#pragma once

#include <weather/tuned/pass.hpp>
#include <weather/tuned/split_stepper.hpp>

namespace squall::weather {

/// Fused sweeps between two copies of the state. Neighbouring sweeps along one axis share a pass,
/// so a step costs one pass and one message to each neighbour, which flies while the interior runs.
/// `Passes::type<Real, Axis, Viscous>` is the kernel.
template <class Real, class Passes> class FusedSweeps {
public:
  static constexpr int values_moved = 2 * variables;

  static int halo_depth(const AxisSplit& split) {
    return split.smallest_part() >= longest_reach ? longest_reach : sweep_reach;
  }

  explicit FusedSweeps(const Block<Real>& block)
      : spare_(allocate_cells<Real>("squall::weather::state", block.nx, block.nz)) {}

  template <Axis A, bool Viscous>
  void run(Block<Real>& block, GridHalo<Real, A>& halo, const Stages<Real>& stages, int repeats) {
    using Kernel = typename Passes::template type<Real, A, Viscous>;
    Pass<Real, A> pass{.domain = block.tables.domain(),
                       .stages = stages,
                       .from = halo.around(block.cells),
                       .to = CellArray<Real>(spare_),
                       .stage_count = 3 * repeats,
                       .i0 = block.i0,
                       .k0 = block.k0,
                       .lines = A == Axis::x ? block.nz : block.nx,
                       .span = {}};
    const auto launch = [&](const DefaultExec& on, int begin, int end) {
      pass.span = {begin, end};
      if (begin < end) Kernel::launch(on, pass);
    };

    // The edges that wait for ghost cells are whole tiles, so that the overlap adds little work.
    const int size = pass.from.size;
    const int tile = Kernel::edge(pass.reach());
    const int begin = halo.awaits_before() ? divide_up(pass.reach(), tile) * tile : 0;
    const int end = halo.awaits_after() ? (size - pass.reach()) / tile * tile : size;
    if (begin < end && halo.has_messages()) {
      halo.fill(
          block.exec, block.cells, [&](const DefaultExec& on) { launch(on, begin, end); },
          [&](const DefaultExec& on) {
            launch(on, 0, begin);
            launch(on, end, size);
          });
    } else {
      halo.fill(block.exec, block.cells);
      launch(block.exec, 0, size);
    }

    std::swap(block.cells, spare_);
  }

private:
  Array<Real***> spare_;
};

template <class Real, class Passes> using Fused = SplitStepper<Real, FusedSweeps<Real, Passes>>;

}  // namespace squall::weather
