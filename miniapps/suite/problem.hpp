#pragma once

#include <squall/app/report/result.hpp>
#include <squall/comm/communicator.hpp>

#include <array>
#include <functional>
#include <memory>

namespace squall::suite {

inline constexpr std::array size_names{"small", "medium", "large"};

struct Plan {
  std::size_t size;  ///< a place in `size_names`
  Communicator comm;
  bool is_strong =
      false;  ///< whether the ranks share one problem of that size, and have not one each

  /// Of the problem of that size, in the whole.
  int copies() const { return is_strong ? 1 : comm.size(); }
};

/// The numbers of blocks along x, y and z into which so many ranks cut a cube. With two dimensions
/// they cut a square, and z is 1.
std::array<std::int64_t, 3> blocks_for(int ranks, int dimensions);

/// Compares the digest_of_copies() of a problem with the known digest of one copy.
Check check_copies(std::uint64_t digest, std::uint64_t of_one, const Plan& plan);

/// What one run of a task amounts to, on all ranks together.
struct Work {
  double amount;  ///< in the problem's unit
  double flops;
  double bytes;
  std::vector<Traffic> traffic;  ///< none if the device's limits do not bound it
};

/// A problem that is set up on the device. All of its functions are collective.
class Task {
public:
  virtual ~Task() = default;

  /// The problem of the plan's size, in words.
  virtual std::string description() const = 0;
  /// Does what must come before a run, but is not timed.
  virtual void prepare() {}
  /// The part that is timed. Every call does the same work.
  virtual void run() = 0;
  /// The digest of the last run. Every run must have the same one.
  virtual std::uint64_t take_digest() = 0;
  /// Judges the first run by an independent answer, before its digest is taken. It may be slow.
  virtual std::vector<Check> verify() = 0;
  /// It is called once, after the first run.
  virtual Work work() const = 0;
};

struct Problem {
  std::string name;
  std::string unit;  ///< of its work, so that `unit`_per_second is its figure of merit
  std::function<std::unique_ptr<Task>(const Plan&)> set_up;
};

Problem weather_problem();
Problem sum_problem();
Problem spmv_problem();
Problem cg_problem();
Problem storm_problem();
/// It writes into the working folder.
Problem output_problem();

/// The matrices come first, because building their formats takes extra memory for a while.
inline std::vector<Problem> standard_problems() {
  return {spmv_problem(), cg_problem(), weather_problem(), sum_problem(), storm_problem()};
}

}  // namespace squall::suite
