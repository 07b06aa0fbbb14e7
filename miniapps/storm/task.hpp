#pragma once

#include <storm/parcels/parcels.hpp>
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

/// Parcels in the flow that such a storm has after its steps, which then stands still. There are
/// eight for each cell. The work is in parcel steps.
class ParcelTask : public Task {
public:
  ParcelTask(const Problem& tile, int steps, const TaskRanks& ranks);

  std::string description() const override;
  void prepare() override;
  void run() override;
  std::uint64_t take_digest() override { return parcels_.set().digest(); }
  std::vector<Check> verify() override { return parcels_.checks(); }
  Work work() const override;

private:
  static constexpr std::int64_t parcels_a_cell = 8;

  int steps_;
  CloudburstTask storms_;
  Release release_;
  Parcels parcels_;
};

}  // namespace squall::storm
