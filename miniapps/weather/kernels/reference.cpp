// The scheme as a textbook gives it: each stage is a flux, a tendency and an update kernel.

#include <weather/kernels/stepper.hpp>

namespace squall::weather {

template <class Real> class Reference : public StepperBase<Reference<Real>, Real> {
  using Base = StepperBase<Reference, Real>;

public:
  explicit Reference(const Setup& setup)
      : Base(setup, stage_reach, stage_reach),
        partial_(allocate_cells<Real>("squall::weather::partial", this->nx, this->nz)),
        flux_(allocate_cells<Real>("squall::weather::flux", this->nx + 1, this->nz + 1)),
        tendency_(allocate_cells<Real>("squall::weather::tendency", this->nx, this->nz)) {}

  template <Axis A, bool Viscous>
  void sweep(GridHalo<Real, A>& halo, const typename Base::Stages& stages, int /*repeats*/) {
    for (int s = 0; s < 3; ++s) {
      const Ghosted<Real, A> q = halo.start(s == 0 ? this->cells : partial_);
      halo.finish();
      compute_fluxes<A, Viscous>(q, stages[s]);
      compute_tendencies<A>(q.own, stages[s]);
      update(s == 2 ? this->cells : partial_);
      this->values_moved += (4 + 4) + (4 + (A == Axis::z ? 1 : 0) + 4) + (8 + 4);
    }
  }

  template <Axis A, bool Viscous>
  void compute_fluxes(const Ghosted<Real, A>& q, Stage<Real> stage) const {
    const Domain<Real> domain = this->tables.domain();
    const Field<Real> flux(flux_);
    const int i0 = this->i0;
    const int k0 = this->k0;
    parallel_for(
        "squall::weather::flux", Bounds<2>(this->nz + (A == Axis::z), this->nx + (A == Axis::x)),
        KOKKOS_LAMBDA(int k, int i) {
          const Stencil<Real> near{q.load(i, k, -2), q.load(i, k, -1), q.load(i, k),
                                   q.load(i, k, 1)};
          flux.store(
              i, k, domain.template flux<A, Viscous>(near, i0 + i, k0 + k, stage, PlainPressure{}));
        });
  }

  /// The tendency is kept times the stage's length: it is the change to a state of zero.
  template <Axis A> void compute_tendencies(Field<Real> q, Stage<Real> stage) const {
    const Domain<Real> domain = this->tables.domain();
    const Field<Real> flux(flux_);
    const Field<Real> tendency(tendency_);
    const int i0 = this->i0;
    const int k0 = this->k0;
    parallel_for(
        "squall::weather::tendency", Bounds<2>(this->nz, this->nx), KOKKOS_LAMBDA(int k, int i) {
          const Cell<Real> after = flux.load(i + (A == Axis::x), k + (A == Axis::z));
          Cell<Real> change =
              advanced<A>(Cell<Real>{}, flux.load(i, k), after, q(rho, i, k), stage);
          domain.add_updraft(change[rho_w], i0 + i, k0 + k, stage);
          tendency.store(i, k, change);
        });
  }

  void update(const Array<Real***>& next) const {
    const Array<Real***> start = this->cells;
    const Array<Real***> tendency = tendency_;
    parallel_for(
        "squall::weather::update", Bounds<3>(this->nz, variables, this->nx),
        KOKKOS_LAMBDA(int k, int v, int i) { next(k, v, i) = start(k, v, i) + tendency(k, v, i); });
  }

private:
  Array<Real***> partial_;
  Array<Real***> flux_;
  Array<Real***> tendency_;
};

std::unique_ptr<Stepper> make_reference(const Setup& setup) {
  return make_stepper<Reference>(setup);
}

}  // namespace squall::weather
