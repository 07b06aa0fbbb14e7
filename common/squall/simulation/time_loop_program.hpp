#pragma once

#include <squall/simulation/simulation.hpp>

namespace squall {

/// Reads a mini-app's own settings, and returns the job that calls simulate() with this plan.
using PrepareSimulation = std::function<Job(const Settings&, const RunPlan&)>;

/// Where the settings of a job have come from.
struct Sources {
  Settings given;  ///< the flags and the deck, without what a checkpoint adds
  /// Those that read the input files together. There are none unless the settings name such a file.
  std::optional<Communicator> ranks{};
  std::optional<CheckpointHeader> header{};  ///< of the checkpoint that the run continues
  /// Collective. Whether the run will end in the state that the deck alone would give.
  std::function<bool()> keeps_to_deck = [] { return false; };
};

/// The same, for a mini-app that reads files of its own, which its `Program::reads` names.
using PrepareFromSources = std::function<Job(const Settings&, const RunPlan&, const Sources&)>;

/// What the files of one job can hold.
struct StoredContents {
  std::vector<std::string> fields;        ///< of the output
  double state_bytes = 0;                 ///< of a checkpoint, for each cell
  std::vector<std::string> on_request{};  ///< those fields that only --variables adds
  std::vector<std::string> flat{};        ///< those that lack the slowest axis
};

/// What a program can tell the time loop before it runs. All of it is optional.
struct TimeLoopChoices {
  /// The names of the output's fields, so that --help lists them and --describe knows a wrong one.
  std::vector<std::string> fields{};
  /// Takes the place of `usual_time`, if that depends on the settings.
  std::function<double(const Settings&)> usual_time{};
  /// The options that name a file of the first state. Each of them excludes --branch.
  std::vector<std::string> starts{};
  /// Whether a restart with these settings keeps an end that its checkpoint has reached, as it does
  /// by default. Otherwise it goes on to the usual time.
  std::function<bool(const Settings& given)> keeps_reached_end{};
  /// With this, --describe counts the memory of the snapshots, and knows which of `fields` these
  /// settings leave.
  std::function<StoredContents(const Settings&)> contents{};
  /// The option of the program's own that names its file of trajectories.
  std::string particle_output{};
};

/// Gives a program the flags of the time loop, and has `prepare` make its job. A run ends at
/// `usual_time` unless its settings say otherwise. After --restart or --branch, the settings that
/// the user leaves out have the values of the checkpoint's problem and plan, or those
/// that `SimulationHooks::begin` had it carry.
Program with_time_loop(Program program, double usual_time, const PrepareSimulation& prepare,
                       const TimeLoopChoices& choices = {});
Program with_time_loop(Program program, double usual_time, const PrepareFromSources& prepare,
                       const TimeLoopChoices& choices = {});

/// The flags of the RunPlan alone, for a program that reads its plan and its checkpoints itself.
Program with_time_loop_flags(Program program, double usual_time);

/// The settings and the outcome of a job with this plan, problem and fixed step.
Description description_of(const RunPlan& plan, const Fields& problem, double dt,
                           double time_offset = 0);

}  // namespace squall
