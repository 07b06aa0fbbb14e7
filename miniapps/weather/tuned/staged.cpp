// One kernel a stage. Each cell computes both of its fluxes, which doubles the arithmetic but keeps
// fluxes and tendencies out of memory: a sweep moves 32 values a cell, where reference moves 85.

#include <weather/tuned/split_stepper.hpp>

namespace squall::weather {
namespace {

template <class Real, Axis A, bool Viscous, int Reach> struct StageKernel {
  Domain<Real> domain;
  Stage<Real> stage;
  Ghosted<Real, A> q;
  CellArray<Real> start;
  CellArray<Real> next;
  int i0;
  int k0;

  KOKKOS_FUNCTION void operator()(int k, int i) const {
    const auto near = [&](int shift) { return q.load(i, k, shift); };
    next.store(
        i, k,
        domain.template advance<A, Viscous, Reach>(start.load(i, k), near, i0 + i, k0 + k, stage));
  }
};

template <class Real, int Reach> class StagedSweeps {
public:
  static constexpr int values_moved = 8 + 12 + 12;

  static int halo_depth(const AxisSplit& /*split*/) { return Reach; }

  explicit StagedSweeps(const Block<Real>& block)
      : first_(allocate_cells<Real>("squall::weather::first_stage", block.nx, block.nz)),
        second_(allocate_cells<Real>("squall::weather::second_stage", block.nx, block.nz)) {}

  /// The halo is too shallow for more than one sweep.
  template <Axis A, bool Viscous>
  void run(Block<Real>& block, GridHalo<Real, A>& halo, const Stages<Real>& stages,
           int /*repeats*/) {
    const Array<Real***>* const chain[]{&block.cells, &first_, &second_, &block.cells};
    for (int s = 0; s < 3; ++s) {
      const Ghosted<Real, A> q = halo.around(*chain[s]);
      halo.fill(block.exec, *chain[s]);
      parallel_for(block.exec, "squall::weather::stage", Bounds<2>(block.nz, block.nx),
                   StageKernel<Real, A, Viscous, Reach>{
                       block.tables.domain(), stages[s], q, CellArray<Real>(block.cells),
                       CellArray<Real>(*chain[s + 1]), block.i0, block.k0});
    }
  }

private:
  Array<Real***> first_;
  Array<Real***> second_;
};

template <class Real> using FourthOrder = SplitStepper<Real, StagedSweeps<Real, stage_reach>>;
template <class Real> using SixthOrder = SplitStepper<Real, StagedSweeps<Real, wide_reach>>;

}  // namespace

std::unique_ptr<Stepper> make_staged(const Setup& setup) {
  return setup.problem.faces == FaceOrder::sixth ? make_stepper<SixthOrder>(setup)
                                                 : make_stepper<FourthOrder>(setup);
}

}  // namespace squall::weather
