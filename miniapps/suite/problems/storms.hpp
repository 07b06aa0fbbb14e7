#pragma once

#include <suite/problem.hpp>

#include <storm/problem/cloudburst.hpp>
#include <storm/solver/solver.hpp>

namespace squall::suite {

/// A plan's copies of one storm, which has cloud and rain in every column. They lie in a rectangle,
/// and each ends exactly as it would on its own.
class Storms {
public:
  static constexpr int steps = 8;

  static storm::Problem tile_of(std::size_t size) {
    return storm::cloudburst(columns[size], columns[size]);
  }

  explicit Storms(const Plan& plan)
      : tile_(tile_of(plan.size)),
        solver_(whole_of(plan), storm::find_variant("tuned"), plan.comm) {}

  const storm::Problem& tile() const { return tile_; }
  const storm::Solver& solver() const { return solver_; }

  void begin() { solver_.set_copies_of(tile_); }
  void run() {
    for (int step = 0; step < steps; ++step) solver_.step(tile_.dt, step * tile_.dt);
  }

private:
  static constexpr std::array<std::int64_t, 3> columns{64, 256, 512};

  static storm::Problem whole_of(const Plan& plan) {
    const auto copies = blocks_for(plan.copies(), 2);
    return storm::cloudburst(columns[plan.size] * copies[0], columns[plan.size] * copies[1]);
  }

  storm::Problem tile_;
  storm::Solver solver_;
};

}  // namespace squall::suite
