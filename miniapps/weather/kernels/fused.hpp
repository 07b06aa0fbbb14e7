#pragma once

#include <weather/kernels/pass.hpp>
#include <weather/kernels/stepper.hpp>

namespace squall::weather {

/// Fused sweeps between two copies of the state. Neighbouring sweeps along one axis share a pass,
/// so a step costs one pass and one message to each neighbour, which flies while the interior runs.
/// `Passes::type<Real, Axis, Viscous>` is the kernel.
template <class Real, class Passes> class Fused : public StepperBase<Fused<Real, Passes>, Real> {
  using Base = StepperBase<Fused, Real>;

public:
  explicit Fused(const Setup& setup)
      : Base(setup, depth(setup.block.x), depth(setup.block.z)),
        spare_(allocate_cells<Real>("squall::weather::state", this->nx, this->nz)) {}

  template <Axis A, bool Viscous>
  void sweep(GridHalo<Real, A>& halo, const typename Base::Stages& stages, int repeats) {
    using Kernel = typename Passes::template type<Real, A, Viscous>;
    Pass<Real, A> pass{this->tables.domain(),
                       stages,
                       halo.start(this->cells),
                       Field<Real>(spare_),
                       3 * repeats,
                       this->i0,
                       this->k0,
                       A == Axis::x ? this->nz : this->nx,
                       {}};
    const auto launch = [&](int begin, int end) {
      pass.span = {begin, end};
      if (begin < end) Kernel::launch(pass);
    };

    // The edges that wait for ghost cells are whole tiles, so that the overlap adds little work.
    const int size = pass.from.size;
    const int tile = Kernel::edge(pass.reach());
    int begin = halo.awaits_before() ? divide_up(pass.reach(), tile) * tile : 0;
    int end = halo.awaits_after() ? (size - pass.reach()) / tile * tile : size;
    if (begin >= end) begin = end = 0;
    launch(begin, end);
    halo.finish();
    launch(0, begin);
    launch(end, size);

    std::swap(this->cells, spare_);
    this->values_moved += 2 * variables;
  }

private:
  static int depth(const AxisSplit& split) {
    return split.smallest_part() >= longest_reach ? longest_reach : sweep_reach;
  }

  Array<Real***> spare_;
};

}  // namespace squall::weather
