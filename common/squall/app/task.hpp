#pragma once

// How the suite and acceptance take a mini-app.

#include <squall/app/report/result.hpp>
#include <squall/comm/communicator.hpp>

#include <array>
#include <memory>

namespace squall {

/// The ranks that work on a task.
struct TaskRanks {
  Communicator comm;
  /// Whether they share one problem of the task's size. Otherwise there is a copy for each.
  bool is_strong = false;

  /// Of the problem of the task's size, in the whole.
  int copies() const { return is_strong ? 1 : comm.size(); }
};

/// The numbers of blocks along x, y and z into which so many ranks cut a cube. With two dimensions
/// they cut a square, and z is 1.
std::array<std::int64_t, 3> blocks_for(int ranks, int dimensions);

/// What one run of a task amounts to, on all ranks together.
struct Work {
  double amount;  ///< in the unit of the task's figure of merit
  double flops = 0;
  double bytes = 0;
  std::vector<Traffic> traffic{};  ///< none if the device's limits do not bound it
  /// The time of the last run, if the task measures that itself to leave out its start.
  std::optional<double> seconds{};
};

/// A problem that is set up once, and can then be run again and again. Its functions are
/// collective.
class Task {
public:
  virtual ~Task() = default;

  /// The problem, in words.
  virtual std::string description() const = 0;
  /// Does what must come before a run, but is not timed.
  virtual void prepare() {}
  /// The part that is timed. Every call does the same work.
  virtual void run() = 0;
  /// The digest of the last run. Every run must have the same one.
  virtual std::uint64_t take_digest() = 0;
  /// Judges the first run by an independent answer, before its digest is taken. It may be slow.
  virtual std::vector<Check> verify() { return {}; }
  /// What a run amounts to. Only after one are its bytes and its seconds certain.
  virtual Work work() const = 0;
};

}  // namespace squall
