// One kernel a stage. Each cell computes both of its fluxes, which doubles the arithmetic but keeps
// fluxes and tendencies out of memory: a sweep moves 32 values a cell, where reference moves 85.

#include <weather/kernels/stepper.hpp>

namespace squall::weather {
namespace {

template <class Real, Axis A, bool Viscous> struct StageKernel {
  Domain<Real> domain;
  Stage<Real> stage;
  Ghosted<Real, A> q;
  Field<Real> start;
  Field<Real> next;
  int i0;
  int k0;

  KOKKOS_FUNCTION void operator()(int k, int i) const {
    const auto near = [&](int shift) { return q.load(i, k, shift); };
    next.store(i, k,
               domain.template advance<A, Viscous>(start.load(i, k), near, i0 + i, k0 + k, stage));
  }
};

template <class Real> class Staged : public StepperBase<Staged<Real>, Real> {
  using Base = StepperBase<Staged, Real>;

public:
  explicit Staged(const Setup& setup)
      : Base(setup, stage_reach, stage_reach),
        first_(allocate_cells<Real>("squall::weather::first_stage", this->nx, this->nz)),
        second_(allocate_cells<Real>("squall::weather::second_stage", this->nx, this->nz)) {}

  template <Axis A, bool Viscous>
  void sweep(GridHalo<Real, A>& halo, const typename Base::Stages& stages, int /*repeats*/) {
    const Array<Real***>* const chain[]{&this->cells, &first_, &second_, &this->cells};
    for (int s = 0; s < 3; ++s) {
      const Ghosted<Real, A> q = halo.start(*chain[s]);
      halo.finish();
      parallel_for("squall::weather::stage", Bounds<2>(this->nz, this->nx),
                   StageKernel<Real, A, Viscous>{this->tables.domain(), stages[s], q,
                                                 Field<Real>(this->cells),
                                                 Field<Real>(*chain[s + 1]), this->i0, this->k0});
    }
    this->values_moved += 8 + 12 + 12;
  }

private:
  Array<Real***> first_;
  Array<Real***> second_;
};

}  // namespace

std::unique_ptr<Stepper> make_staged(const Setup& setup) { return make_stepper<Staged>(setup); }

}  // namespace squall::weather
