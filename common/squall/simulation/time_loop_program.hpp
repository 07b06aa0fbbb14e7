#pragma once

#include <squall/simulation/simulation.hpp>

namespace squall {

/// Reads a mini-app's own settings, and returns the job that calls simulate() with this plan.
using PrepareSimulation = std::function<Job(const Settings&, const RunPlan&)>;

/// Gives a program the flags of the time loop, and has `prepare` make its job. A run ends at
/// `usual_time` unless its settings say otherwise. After --restart or --branch, the settings that
/// the user leaves out have the values of the checkpoint's problem.
Program with_time_loop(Program program, double usual_time, const PrepareSimulation& prepare);

/// The flags alone, for a program that reads its plan and its checkpoints itself.
Program with_time_loop_flags(Program program, double usual_time);

/// `scaling`, with the durations of the time loop, or with what keeps these settings from growing.
Scaling scaling_in_time(Scaling scaling, const Settings& settings);

/// A run that has a checkpoint stops cleanly on a signal.
inline OnSignal on_signal_for(const Settings& settings) {
  return settings.has("checkpoint") ? OnSignal::request_stop : OnSignal::terminate;
}

}  // namespace squall
