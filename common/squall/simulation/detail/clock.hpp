#pragma once

#include <squall/simulation/simulation.hpp>

#include <memory>

namespace squall::detail {

/// Takes the steps of a run, and knows their number, the simulated time and what remains.
///
/// Records never change a step. Only the last step may be shortened, to land on the end.
class Clock {
public:
  enum class Step : std::uint8_t { whole, shortened, none, impossible };

  Clock(const Simulation& simulation, const RunPlan& plan, std::int64_t step);
  Clock(const Clock&) = delete;
  Clock& operator=(const Clock&) = delete;
  virtual ~Clock() = default;

  /// The parts of steps that have been taken since the start of the simulation.
  std::int64_t part() const { return part_; }
  /// The steps, with one that is partly done.
  std::int64_t step() const { return (part_ + parts_a_step_ - 1) / parts_a_step_; }
  bool is_between_steps() const { return part_ % parts_a_step_ == 0; }

  virtual double time() const = 0;
  /// The time at which the run ends. It is infinite if only the number of steps is known.
  virtual double end() const = 0;
  /// Times that differ by no more than this are the same.
  virtual double slack() const = 0;
  /// Whether the last step has reached a new multiple of `period`, if there is a period.
  virtual bool is_due(double period) const = 0;
  /// From 0 at the start of this run to 1 at its end.
  virtual double progress() const = 0;
  /// The steps of this run, in words.
  virtual std::string summary() const = 0;
  /// Why the next step is impossible, or an empty string.
  virtual std::string failure() const { return ""; }

  /// Collective. What comes next. Ask only between steps.
  virtual Step next() = 0;
  /// The caller may have changed the state since next() was asked.
  virtual void forget_next() {}
  /// A step at which to pause at the latest, since a record or the end may be due.
  virtual std::int64_t goal() const = 0;
  /// Collective. Takes so many parts, but no step after one at which a record or the end is due.
  virtual void advance(std::int64_t parts) = 0;
  /// What a checkpoint needs to know, beside the step.
  virtual Fields to_carry() const = 0;

protected:
  const Simulation& simulation_;
  const RunPlan& plan_;
  std::vector<double> periods_;
  std::int64_t parts_a_step_;
  std::int64_t first_step_;
  std::int64_t part_;
};

/// `header` is that of the checkpoint that the run continues.
std::unique_ptr<Clock> clock_for(const Simulation& simulation, const RunPlan& plan,
                                 const Start& start, const std::optional<CheckpointHeader>& header);

}  // namespace squall::detail
