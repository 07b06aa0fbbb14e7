#pragma once

#include <weather/health.hpp>

#include <string>

namespace squall::weather {

/// Takes a solver forward in batches of sweeps, and watches the health of its state.
///
/// A batch lasts about 0.4 s. Between batches the ranks can agree to stop, and a run that has blown
/// up is noticed. Every 256 steps there is a thorough look. Results do not depend on where the
/// batches end. All but the queries is collective.
class Integrator {
public:
  /// The solver's state is that after `first_step` steps.
  Integrator(Solver& solver, std::int64_t first_step);

  std::int64_t first_step() const { return first_step_; }
  /// The steps taken since the start of the simulation, with one that is half done.
  std::int64_t step() const { return (sweep_ + 1) / 2; }
  /// Whether `step` steps are complete.
  bool has_reached(std::int64_t step) const { return sweep_ >= 2 * step; }
  /// The time spent in batches, on the slowest rank.
  double seconds() const { return seconds_; }
  /// The time of one sweep in each batch.
  const std::vector<double>& batch_timings() const { return batch_timings_; }
  const Health& health() const { return health_; }

  /// Runs one batch towards the end of step `goal`. It may end before that, and in mid-step.
  void run_batch(std::int64_t goal, double dt);

  /// The thorough test of health, for a state that is about to be stored or judged.
  bool verify_health() { return health_.look(step()); }

  /// Says when the run blew up. If the solver can set its initial state again, this may replay the
  /// run to find out, and so changes the state.
  std::string locate_blow_up(bool can_replay);

private:
  Solver& solver_;
  std::int64_t first_step_;
  std::int64_t sweep_;
  std::int64_t healthy_sweep_;
  std::int64_t batch_steps_ = 4;
  double seconds_ = 0;
  std::vector<double> batch_timings_;
  Health health_;
};

}  // namespace squall::weather
