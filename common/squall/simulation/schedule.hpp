#pragma once

#include <squall/simulation/plan.hpp>

#include <cmath>

namespace squall {

/// The steps of a run, if they have one length. Time is derived from the step number, never added
/// up.
class Schedule {
public:
  /// The most steps that a run may have.
  static constexpr std::int64_t most_steps = 1'000'000'000'000;

  /// `offset` is the time less steps times `dt`. It is 0 unless a branch has changed the time step.
  /// Throws if the run would have too many steps.
  Schedule(const RunPlan& plan, double dt, double offset)
      : dt_(dt),
        offset_(offset),
        steps_(plan.steps ? *plan.steps : steps_to(plan.time)),
        end_(plan.steps ? offset_ + static_cast<double>(steps_) * dt_ : plan.time),
        whole_steps_((end_ - offset_) / dt_ < static_cast<double>(steps_) - tolerance && !plan.steps
                         ? steps_ - 1
                         : steps_) {
    require(steps_ <= most_steps, "--time ", plan.time, " in steps of ", dt,
            " s would take more than the limit of ", most_steps, " steps");
  }

  /// The number of the step after which the run ends.
  std::int64_t steps() const { return steps_; }
  /// All the steps, less the last if that is shortened to land on the end time.
  std::int64_t whole_steps() const { return whole_steps_; }
  /// The time at which the run ends, in seconds.
  double end() const { return end_; }
  /// The length of a whole step, and of the shortened one.
  double dt() const { return dt_; }
  double short_dt() const { return end_ - time_after(whole_steps_); }
  /// The time when so many steps have been taken.
  double time_after(std::int64_t step) const {
    return step == steps_ ? end_ : offset_ + static_cast<double>(step) * dt_;
  }

  /// The first step after `step` that reaches a new multiple of `period`, if there is a period.
  std::int64_t next_multiple(std::int64_t step, double period) const {
    if (period <= 0) return most_steps + 1;
    if (period <= dt_) return step + 1;
    const double passed =
        std::floor((offset_ + (static_cast<double>(step) + tolerance) * dt_) / period);
    return std::max(step + 1, steps_to((passed + 1) * period));
  }

private:
  static constexpr double tolerance = 1e-9;  // of a step

  std::int64_t steps_to(double time) const {
    return static_cast<std::int64_t>(
        std::clamp(std::ceil((time - offset_) / dt_ - tolerance), -1.0, most_steps + 1.0));
  }

  double dt_;
  double offset_;
  std::int64_t steps_;
  double end_;
  std::int64_t whole_steps_;
};

}  // namespace squall
