#include <storm/task.hpp>

namespace squall::storm {
namespace {

Problem copies_of(Problem p, const TaskRanks& ranks) {
  const auto copies = blocks_for(ranks.copies(), 2);
  p.nx *= copies[0];
  p.ny *= copies[1];
  p.length *= static_cast<double>(copies[0]);
  p.width *= static_cast<double>(copies[1]);
  return p;
}

/// This rank's columns that have none of a kind of water.
double columns_without(Quantity water, const Solver& solver) {
  std::vector<double> most;
  for (std::int64_t k = 0; k < solver.problem().nz; ++k) {
    const std::vector<double> layer = solver.layers(water, {k, 1});
    most.resize(layer.size());
    for (std::size_t n = 0; n < layer.size(); ++n) most[n] = std::max(most[n], layer[n]);
  }
  constexpr double trace = 1e-6;
  return static_cast<double>(std::ranges::count_if(most, [](double q) { return q < trace; }));
}

}  // namespace

CloudburstTask::CloudburstTask(const Problem& tile, int steps, const TaskRanks& ranks)
    : steps_(steps),
      tile_(tile),
      solver_(copies_of(tile, ranks), find_variant("tuned"), ranks.comm) {}

std::string CloudburstTask::description() const {
  return text(steps_, " steps of ", tile_.nx, " x ", tile_.ny, " x ", tile_.nz, " cells");
}

void CloudburstTask::run() {
  for (int step = 0; step < steps_; ++step) solver_.step(tile_.dt, step * tile_.dt);
}

std::uint64_t CloudburstTask::take_digest() {
  return digest_of_copies(solver_.grid(), solver_.state(), {tile_.nz, tile_.ny, tile_.nx});
}

std::vector<Check> CloudburstTask::verify() {
  double dry = 0;
  for (int kind = cloud; kind < solver_.species_count(); ++kind)
    dry += columns_without(mixing_ratio_of(kind), solver_);
  return {Check::at_most("water", solver_.grid().comm().sum(dry), 0,
                         "so many columns lack a kind of water")};
}

Work CloudburstTask::work() const {
  const Problem& p = solver_.problem();
  const double cell_steps = steps_ * p.cell_count();
  const double bytes = find_variant("tuned").bytes_a_cell_step(p, /*is_moist=*/true, Frame::ground);
  return {cell_steps, 0, bytes * cell_steps, {{Access::copying, solver_.bytes()}}};
}

ParcelTask::ParcelTask(const Problem& tile, int steps, const TaskRanks& ranks)
    : steps_(steps),
      storms_(tile, steps, ranks),
      release_{parcels_a_cell * static_cast<std::int64_t>(storms_.solver().problem().cell_count())},
      parcels_(storms_.solver(), release_) {
  storms_.prepare();
  storms_.run();
}

std::string ParcelTask::description() const {
  const Problem& tile = storms_.tile();
  return text(steps_, " steps of ", parcels_a_cell * tile.nx * tile.ny * tile.nz, " parcels");
}

void ParcelTask::prepare() {
  parcels_.release(release_);
  parcels_.set().migrate();
  parcels_.start();
}

void ParcelTask::run() {
  for (int step = 0; step < steps_; ++step) parcels_.step(storms_.tile().dt);
}

Work ParcelTask::work() const { return {steps_ * static_cast<double>(release_.count)}; }

}  // namespace squall::storm
