#pragma once

#include <squall/app/program.hpp>

#include <optional>

namespace squall {

/// Where a run of a time-stepping mini-app starts and ends, and which files it writes when.
struct RunPlan : RunOptions {
  double time = 0;  ///< simulated seconds from the start, unless `steps` is given
  std::optional<std::int64_t> steps{};  ///< from the start, also after a restart
  double output_every = 0;              ///< simulated seconds; 0 for the first and last state alone
  std::string start_date{};  ///< of the output's times, as in 2020-06-01 12:00; none if empty
  std::string checkpoint{};
  double checkpoint_every = 0;  ///< simulated seconds
  std::string restart{};        ///< a checkpoint to continue
  std::string branch{};  ///< a checkpoint to start a new simulation from, unless this is a restart
  double wall_time = 0;  ///< real seconds after which to stop; 0 for no limit
  Stopwatch wall{};      ///< which counts those
  bool inherits_end = false;  ///< whether that is the checkpoint's, unless the settings give one

  /// The checkpoint that the run's first state comes from, or an empty string.
  const std::string& continued() const { return restart.empty() ? branch : restart; }
};

// Each of these leaves a member as it is if the settings do not give it. They also read the plan
// that a checkpoint holds.

/// Reads `time` or `steps`.
void read_end(const Settings& settings, RunPlan& plan);

/// Reads all that says which files are written and when. It refuses what would have no effect, and
/// a wall time after which the work would be lost.
void read_files(const Settings& settings, RunPlan& plan);

/// Throws for all that those two would refuse. It lets a program do so before it can read its
/// files.
void check_plan(const Settings& settings, const RunOptions& options);

}  // namespace squall
