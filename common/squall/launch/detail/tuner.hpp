#pragma once

#include <cstddef>
#include <cstdint>
#include <iosfwd>
#include <span>
#include <string>
#include <vector>

namespace squall::detail {

/// Chooses the fastest of several ways to launch one kernel, from the times of its first calls.
/// Way 0 is the default. Not thread-safe.
class Tuner {
public:
  /// The ways take turns, so that all meet the same drift. A way's time is that of its best turn,
  /// which leaves out the cost of loading its code.
  static constexpr int turns = 6;
  /// Another way replaces the default only if it takes less than this share of its time.
  static constexpr double margin = 0.95;

  explicit Tuner(std::span<const char* const> ways);

  struct Plan {
    int way;
    bool is_trial;  ///< if so, the caller must time the launch and record() it
  };
  Plan next() const;
  void record(int way, double seconds);

  std::string summary() const;

private:
  std::span<const char* const> ways_;
  std::vector<double> seconds_;
  int trials_ = 0;
  int best_ = 0;
};

/// The process has a Tuner for each label and shape. Beyond this many, launches are not tuned.
inline constexpr std::size_t most_tuners = 10'000;

/// A launch's Plan, and the Tuner that made it. Both functions are thread-safe.
struct PlannedLaunch : Tuner::Plan {
  Tuner* tuner;
};
PlannedLaunch plan_launch(const std::string& label, std::span<const std::int64_t> shape,
                          std::span<const char* const> ways);
void record_trial(const PlannedLaunch& launch, double seconds);

}  // namespace squall::detail

namespace squall::autotune {

/// Prints a line for each label and shape, with the way that won and its gain over the default.
void print_best();
void print_best(std::ostream& stream);

}  // namespace squall::autotune
