#pragma once

// What a restart or a branch takes over from its checkpoint.

#include <squall/simulation/checkpoint.hpp>
#include <squall/simulation/plan.hpp>

namespace squall {

/// Gives the plan all that the checkpoint's run had and that `settings` leave out: its end, its
/// periods, its choice of output and its kernels. An end that the run has reached is kept only with
/// `keeps_reached_end`. Call it before the settings are read into the plan.
void inherit_plan(const CheckpointHeader& header, const Settings& settings, bool keeps_reached_end,
                  RunPlan& plan);

/// Throws unless a run of this problem and step can go on from the plan's checkpoint, which has
/// this header. A branch may change the settings that `physics` names. `dt` is 0 if the steps vary.
/// Returns the `offset` of the run's Schedule.
double require_continuable(const CheckpointHeader& header, const RunPlan& plan,
                           const Fields& problem, double dt,
                           const std::vector<std::string>& physics);

namespace detail {

/// The share of a time by which a sum of varying steps may miss it, and still reach it.
inline constexpr double clock_rounding = 1e-12;

inline bool reaches(double time, double goal) { return time * (1 + clock_rounding) >= goal; }

/// The simulated time of a checkpoint's state.
double time_of(const CheckpointHeader& header);

/// Throws unless the problems differ in their physics at most.
void require_same_grid(const CheckpointHeader& header, const std::string& path,
                       const Fields& problem, std::vector<std::string> physics);

/// A setting of the checkpoint's problem, or an empty string.
std::string stored_setting(const CheckpointHeader& header, const std::string& name);

/// The checkpoint comes before a shortened last step, so the records of its run may be later than
/// its state. This is the time of the last of those, or 0.
double time_recorded_after(const CheckpointHeader& header);

}  // namespace detail
}  // namespace squall
