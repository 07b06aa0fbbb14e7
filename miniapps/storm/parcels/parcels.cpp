#include <storm/parcels/parcels.hpp>

#include <storm/solver/any_state.hpp>
#include <storm/solver/phase.hpp>

#include <squall/app/probe/memory.hpp>
#include <squall/grid/field.hpp>
#include <squall/grid/ghost_exchange.hpp>
#include <squall/particles/deposit.hpp>
#include <squall/particles/heun.hpp>
#include <squall/particles/interpolation.hpp>

namespace squall::storm {

using Winds = VectorField<3, axes>;

struct Parcels::Storage {
  Storage(const Solver& solver, std::int64_t count)
      : exec(solver.instance().as<DefaultExec>()),
        set(solver.grid(), count, {}, solver.instance()),
        deposit(set),
        winds(solver.grid(), "squall::storm::winds", {along_z, along_y, along_x}),
        earlier_winds(solver.grid(), "squall::storm::winds", {along_z, along_y, along_x}),
        sampled(solver.grid(), "squall::storm::sampled"),
        of_density(solver.grid(), {solver.state()[rho]}, {.depths = {0, 1, 1}}),
        of_winds(solver.grid(), winds.components(), {.corners = true}),
        of_sampled(solver.grid(), {&sampled}, {.corners = true, .depths = {0, 1, 1}}) {}

  void find_winds(const Solver& solver);

  DefaultExec exec;
  ParticleSet set;
  Deposit deposit;
  Winds winds;  // on the faces, at the end of the last step
  Winds earlier_winds;
  Field<3> sampled;  // whichever quantity a record is taking
  GhostExchange of_density;
  GhostExchange of_winds;
  GhostExchange of_sampled;
};

/// The block of a field, indexed as the state is.
struct OwnValues {
  double* first;
  Index level;
  Index row;

  explicit OwnValues(const FieldView& field)
      : first(static_cast<double*>(field.first)),
        level(field.strides[along_z]),
        row(field.strides[along_y]) {}

  KOKKOS_FORCEINLINE_FUNCTION double& operator()(Index k, Index j, Index i) const {
    return first[k * level + j * row + i];
  }
};

/// The floor and the lid keep their zeros.
struct FindWinds {
  AnyState state;
  const Layer* air;
  OwnValues w;
  OwnValues v;
  OwnValues u;

  KOKKOS_FUNCTION void operator()(Index k, Index j, Index i) const {
    const double own = state(rho, k, j, i);
    const Index below = k > 0 ? k - 1 : 0;
    u(k, j, i) = state(rho_u, k, j, i) / (air[k].rho + (state(rho, k, j, i - 1) + own) / 2);
    v(k, j, i) = state(rho_v, k, j, i) / (air[k].rho + (state(rho, k, j - 1, i) + own) / 2);
    w(k, j, i) = 2 * state(rho_w, k, j, i) /
                 ((air[k].rho + own) + (air[below].rho + state(rho, below, j, i)));
  }
};

/// A sequence of low discrepancy, so that any number of parcels fills the box evenly. Its steps are
/// 2^64 over the first three powers of the root of x^4 = x + 1.
struct SpreadEvenly {
  Position lower;
  Position extent;

  KOKKOS_FUNCTION Position operator()(const Particles& parcels, Index n) const {
    constexpr std::uint64_t steps[]{0x8CB92BA72F3D8DD7U, 0xABC98388FB8FAC02U, 0xD1B54A32D192ED03U};
    constexpr std::uint64_t middle = std::uint64_t{1} << 63U;
    Position x;
    for (int axis = 0; axis < axes; ++axis) {
      const std::uint64_t place = middle + static_cast<std::uint64_t>(parcels.id(n)) * steps[axis];
      x[axis] = Kokkos::fma(static_cast<double>(place >> 11U) * 0x1p-53, extent[axis], lower[axis]);
    }
    return x;
  }
};

Parcels::Parcels(const Solver& solver, const Release& release) : solver_(solver) {
  const Grid& grid = solver.grid();
  double cells = 1;
  for (int axis = 0; axis < axes; ++axis)
    cells *= static_cast<double>(grid.own(axis).size + Index{2} * grid.axis(axis).ghosts);
  require_memory(grid.comm(), text("a release of ", release.count, " parcels"),
                 bytes(static_cast<double>(release.count) / grid.comm().size(), cells), 0);
  storage_ = std::make_unique<Storage>(solver, release.count);
}

Parcels::~Parcels() = default;

double Parcels::bytes(double count, double cells) {
  // Beside the set there are the winds, the counts, and a field and its values for a sample.
  return ParticleSet::bytes(count, cells) + 8 * (2 * axes + 3) * cells + 8 * count;
}

ParticleSet& Parcels::set() const { return storage_->set; }

void Parcels::release(const Release& release) {
  ParticleSet& set = storage_->set;
  const Problem& p = solver_.problem();
  const std::vector<FieldView> columns = set.deal_out();
  if (release.table.path.empty()) {
    const auto box = release.box.value_or(std::array{0.0, p.length, 0.0, p.width, 0.0, p.height});
    move_particles(set, "squall::storm::release",
                   SpreadEvenly{{box[4], box[2], box[0]},
                                {box[5] - box[4], box[3] - box[2], box[1] - box[0]}});
    return;
  }
  for_each_band(set.by_id(), at_centres, [&](Interval band, const Slab& rows) {
    set.grid().comm().all_succeed([&] {
      const auto x = read_rows(release.table, p, {rows.start[0], band.size});
      for (int axis = 0; axis < axes; ++axis)
        set_layers(set.by_id(), columns[axis], band, x[axis], set.instance());
    });
  });
  set.migrate();
}

void Parcels::Storage::find_winds(const Solver& solver) {
  static const std::string label = "squall::storm::winds";
  of_density.run(exec);
  parallel_for(
      exec, label, block_of(solver.grid()),
      FindWinds{AnyState(solver.state()), solver.layers_on_device(), OwnValues(winds[along_z]),
                OwnValues(winds[along_y]), OwnValues(winds[along_x])});
  of_winds.run(exec);
}

void Parcels::start() {
  Storage& s = *storage_;
  s.find_winds(solver_);
  s.deposit.collect();
}

void Parcels::step(double dt) {
  static const std::string label = "squall::storm::carry_parcels";
  Storage& s = *storage_;
  const Grid& grid = solver_.grid();
  phase(s.exec, "parcels", [&] {
    std::swap(s.winds, s.earlier_winds);
    s.find_winds(solver_);
    move_particles(s.set, label,
                   Heun<StaggeredVelocity<>>{
                       {grid, s.earlier_winds.components()}, {grid, s.winds.components()}, dt});
    s.deposit.collect();
  });
}

DeviceValues Parcels::sample(Quantity quantity) const {
  Storage& s = *storage_;
  const Grid& grid = solver_.grid();
  if (quantity == Quantity::w) return values_at(s.set, Interpolator(grid, s.winds[along_z]));
  const DeviceValues derived = solver_.derive(quantity, {0, solver_.problem().nz});
  const double* const values = derived.data();
  const OwnValues own(s.sampled);
  const Layer* const air = solver_.layers_on_device();
  const Index ny = grid.own(along_y).size;
  const Index nx = grid.own(along_x).size;
  const bool is_departure = quantity == Quantity::theta;
  parallel_for(
      s.exec, "squall::storm::sampled", block_of(grid), KOKKOS_LAMBDA(Index k, Index j, Index i) {
        own(k, j, i) = values[(k * ny + j) * nx + i] + (is_departure ? air[k].theta : 0);
      });
  s.of_sampled.run(s.exec);
  DeviceValues sampled = values_at(s.set, Interpolator(grid, s.sampled));
  s.exec.fence("squall::storm::sampled");
  return sampled;
}

DeviceValues Parcels::counts(Interval layers) const { return storage_->deposit.layers(layers); }

std::vector<Check> Parcels::checks() const {
  const Storage& s = *storage_;
  return {
      Check::at_most("parcels", s.set.is_whole() ? 0 : 1, 0, "a parcel has been lost or doubled"),
      Check::at_most("deposit", static_cast<double>(s.deposit.total() - s.set.total()), 0,
                     "the parcels in the cells do not add up to their number")};
}

}  // namespace squall::storm
