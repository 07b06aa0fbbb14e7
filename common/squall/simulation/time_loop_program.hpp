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
};

/// The same, for a mini-app that reads files of its own, which its `Program::reads` names.
using PrepareFromSources = std::function<Job(const Settings&, const RunPlan&, const Sources&)>;

/// Gives a program the flags of the time loop, and has `prepare` make its job. A run ends at
/// `usual_time` unless its settings say otherwise. After --restart or --branch, the settings that
/// the user leaves out have the values of the checkpoint's problem and plan, or those
/// that `SimulationHooks::begin` had it carry.
Program with_time_loop(Program program, double usual_time, const PrepareSimulation& prepare);
Program with_time_loop(Program program, double usual_time, const PrepareFromSources& prepare);

/// The flags alone, for a program that reads its plan and its checkpoints itself.
Program with_time_loop_flags(Program program, double usual_time);

/// `scaling`, with the durations of the time loop, or with what keeps these settings from growing.
Scaling scaling_in_time(Scaling scaling, const Settings& settings);

/// A run that has a checkpoint stops cleanly on a signal.
inline OnSignal on_signal_for(const Settings& settings) {
  return settings.has("checkpoint") ? OnSignal::request_stop : OnSignal::terminate;
}

}  // namespace squall
