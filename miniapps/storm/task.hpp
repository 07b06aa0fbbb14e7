#pragma once

#include <storm/problem/cloudburst.hpp>
#include <storm/solver/solver.hpp>

#include <squall/app/task.hpp>

namespace squall::storm {

/// Copies of one storm, which has every kind of its water in every column. They lie in a rectangle,
/// and each ends exactly as it would on its own. The work is in cell steps, and the digest is the
/// sum of those of the copies.
class CloudburstTask : public Task {
public:
  /// The `tile` is one copy, such as a cloudburst() or an icestorm().
  CloudburstTask(const Problem& tile, int steps, const TaskRanks& ranks);

  const Problem& tile() const { return tile_; }
  const Solver& solver() const { return solver_; }

  std::string description() const override;
  void prepare() override { solver_.set_copies_of(tile_); }
  void run() override;
  std::uint64_t take_digest() override;
  std::vector<Check> verify() override;
  Work work() const override;

private:
  int steps_;
  Problem tile_;
  Solver solver_;
};

}  // namespace squall::storm
