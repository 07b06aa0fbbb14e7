#pragma once

#include <squall/app/program.hpp>

#include <optional>

namespace squall {

/// The digest that a run must end with.
struct KnownDigest {
  std::uint64_t value;
  /// A deck's digest holds only for the deck's own simulation, and for kernels with portable bits.
  bool is_decks = false;
  std::string obstacle{};  ///< why it does not apply to this run
};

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
  double series_every = 0;  ///< simulated seconds between the records of series_file(); 0 for none
  std::vector<std::string> variables{};  ///< the output's fields, or "all"; the usual ones if empty
  bool output_is_single = false;
  std::optional<KnownDigest> digest{};
  /// Whether a second thread writes the files beside the steps, if MPI and the memory allow that.
  /// Without a value it does so with a GPU, or where each rank has a core to spare.
  std::optional<bool> writes_beside{};
  std::string particle_output{};  ///< a file of trajectories, whose records have the output's times

  /// Whether it writes records, of fields or of particles.
  bool has_records() const { return !output.empty() || !particle_output.empty(); }
  /// The checkpoint that the run's first state comes from, or an empty string.
  const std::string& continued() const { return restart.empty() ? branch : restart; }
  /// The file for the time series alone, which is run.series.nc beside run.nc, or an empty string.
  std::string series_file() const;
  /// Whether `variables` names this field.
  bool names_field(const std::string& name) const;
  /// What is wrong with `variables` for a mini-app that has these fields, or an empty string.
  std::string objection_to_variables(const std::vector<std::string>& fields) const;
};

// Each of these leaves a member as it is if the settings do not give it. They also read the plan
// that a checkpoint holds.

/// Reads `time` or `steps`.
void read_end(const Settings& settings, RunPlan& plan);

/// Reads what the output holds, and how often it and the checkpoint are written.
void read_records(const Settings& settings, RunPlan& plan);

/// Reads that, the checkpoint and the wall time. It refuses what would have no effect, and a wall
/// time after which the work would be lost.
void read_files(const Settings& settings, RunPlan& plan);

}  // namespace squall
