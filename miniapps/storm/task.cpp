#include <storm/task.hpp>

#include <storm/problem/cloudburst.hpp>

namespace squall::storm {
namespace {

Problem copies_of(std::int64_t columns, const TaskRanks& ranks) {
  const auto copies = blocks_for(ranks.copies(), 2);
  return cloudburst(columns * copies[0], columns * copies[1]);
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

CloudburstTask::CloudburstTask(std::int64_t columns, int steps, const TaskRanks& ranks)
    : steps_(steps),
      tile_(cloudburst(columns, columns)),
      solver_(copies_of(columns, ranks), find_variant("tuned"), ranks.comm) {}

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
  const double dry =
      columns_without(Quantity::qc, solver_) + columns_without(Quantity::qr, solver_);
  return {Check::at_most("water", solver_.grid().comm().sum(dry), 0,
                         "so many columns lack cloud or rain")};
}

Work CloudburstTask::work() const {
  const Problem& p = solver_.problem();
  const double cell_steps = steps_ * p.cell_count();
  const double bytes = find_variant("tuned").bytes_a_cell_step(p, /*is_moist=*/true, Frame::ground);
  return {cell_steps, 0, bytes * cell_steps, {{Access::copying, solver_.bytes()}}};
}

}  // namespace squall::storm
