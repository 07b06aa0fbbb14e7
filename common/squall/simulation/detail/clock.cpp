#include <squall/simulation/detail/clock.hpp>

#include <squall/simulation/continuation.hpp>
#include <squall/simulation/schedule.hpp>

#include <fmt/format.h>

namespace squall::detail {
namespace {

/// For steps of one length, whose times follow from their numbers.
class FixedClock : public Clock {
public:
  FixedClock(const Simulation& simulation, const RunPlan& plan, const Start& start)
      : Clock(simulation, plan, start.step), schedule_(plan, simulation.dt, start.time_offset) {}

  double time() const override { return schedule_.time_after(step()); }
  double end() const override { return schedule_.end(); }
  double slack() const override { return 1e-9 * schedule_.dt(); }
  bool is_due(double period) const override {
    return schedule_.next_multiple(step() - 1, period) == step();
  }
  double progress() const override {
    return static_cast<double>(step() - first_step_) /
           static_cast<double>(schedule_.steps() - first_step_);
  }
  std::string summary() const override {
    return fmt::format("steps {} to {} of {:.6g} s", first_step_, schedule_.steps(),
                       schedule_.dt());
  }

  Step next() override {
    if (step() < schedule_.whole_steps()) return Step::whole;
    return step() < schedule_.steps() ? Step::shortened : Step::none;
  }
  std::int64_t goal() const override {
    std::int64_t goal = std::max(schedule_.whole_steps(), step() + 1);
    for (const double period : periods_)
      goal = std::min(goal, schedule_.next_multiple(step(), period));
    return goal;
  }
  void advance(std::int64_t parts) override {
    const bool is_whole = part_ < parts_a_step_ * schedule_.whole_steps();
    simulation_.hooks.advance(part_, parts, is_whole ? schedule_.dt() : schedule_.short_dt());
    part_ += parts;
  }
  Fields to_carry() const override { return {{"dt", schedule_.dt()}}; }

private:
  Schedule schedule_;
};

/// For a mini-app that chooses each step. The time is then a sum, which checkpoints hold exactly.
class VaryingClock : public Clock {
public:
  VaryingClock(const Simulation& simulation, const RunPlan& plan, const Start& start,
               const std::optional<CheckpointHeader>& header)
      : Clock(simulation, plan, start.step),
        first_time_(header ? time_of(*header) : 0),
        time_(first_time_),
        before_(header ? header->run.real("clock-before", time_ - header->dt, -1e300, 1e300) : -1) {
  }

  double time() const override { return reaches(time_, end()) ? end() : time_; }
  double end() const override { return plan_.steps ? INFINITY : plan_.time; }
  double slack() const override { return clock_rounding * time_; }
  bool is_due(double period) const override {
    const auto multiples = [&](double t) { return std::floor(t * (1 + clock_rounding) / period); };
    return period > 0 && (period <= time_ - before_ || multiples(time_) > multiples(before_));
  }
  double progress() const override {
    if (!plan_.steps) return (time_ - first_time_) / (end() - first_time_);
    return static_cast<double>(step() - first_step_) /
           static_cast<double>(*plan_.steps - first_step_);
  }
  std::string summary() const override {
    return plan_.steps
               ? fmt::format("steps {} to {} of varying length", first_step_, *plan_.steps)
               : fmt::format("steps of varying length from {:.6g} to {:.6g} s", first_time_, end());
  }
  std::string failure() const override {
    return dt_ && !is_possible(*dt_) ? text("the next time step would be ", *dt_, " s") : "";
  }

  Step next() override {
    if (step() >= goal() || reaches(time_, end())) return Step::none;
    if (!dt_) {
      const double own = simulation_.choose_dt();
      dt_ = simulation_.grid.comm().min(std::isnan(own) ? 0 : own);
    }
    if (!is_possible(*dt_)) return Step::impossible;
    return reaches(end(), time_ + *dt_) ? Step::whole : Step::shortened;
  }
  void forget_next() override { dt_.reset(); }
  std::int64_t goal() const override { return plan_.steps.value_or(Schedule::most_steps); }
  void advance(std::int64_t parts) override {
    const auto is_due_now = [&](double period) { return is_due(period); };
    for (Step kind = next(); parts > 0; --parts) {
      const double dt = kind == Step::whole ? dt_.value_or(0) : end() - time_;
      simulation_.hooks.advance(part_++, 1, dt);
      before_ = std::exchange(time_, kind == Step::whole ? time_ + dt : end());
      dt_.reset();
      kind = next();
      if (kind != Step::whole || std::ranges::any_of(periods_, is_due_now)) break;
    }
  }
  Fields to_carry() const override { return {{"clock", time_}, {"clock-before", before_}}; }

private:
  bool is_possible(double dt) const {
    return time_ + dt > time_ && std::isfinite(std::min(dt, end()));
  }

  double first_time_;
  double time_;
  double before_;  // the last step
  std::optional<double> dt_;
};

}  // namespace

Clock::Clock(const Simulation& simulation, const RunPlan& plan, std::int64_t step)
    : simulation_(simulation),
      plan_(plan),
      periods_{plan.checkpoint_every},
      parts_a_step_(simulation.hooks.parts_a_step),
      first_step_(step),
      part_(parts_a_step_ * step) {
  if (plan.has_records()) periods_.push_back(plan.output_every);
  if (!plan.series_file().empty()) periods_.push_back(plan.series_every);
}

std::unique_ptr<Clock> clock_for(const Simulation& simulation, const RunPlan& plan,
                                 const Start& start,
                                 const std::optional<CheckpointHeader>& header) {
  if (!simulation.choose_dt) return std::make_unique<FixedClock>(simulation, plan, start);
  return std::make_unique<VaryingClock>(simulation, plan, start, header);
}

}  // namespace squall::detail
