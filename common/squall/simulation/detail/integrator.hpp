#pragma once

#include <squall/simulation/detail/setup.hpp>

namespace squall::detail {

/// Takes a simulation forward in batches, and watches the health of its state.
///
/// A batch lasts about 0.4 s. Between batches the ranks can agree to stop, and a run that has blown
/// up is noticed. Results do not depend on where the batches end. All but the queries is
/// collective.
class Integrator {
public:
  explicit Integrator(const Setup& run);

  /// The time spent in batches, on the slowest rank.
  double seconds() const { return seconds_; }
  /// The time of one part of a step in each batch.
  const std::vector<double>& batch_timings() const { return batch_timings_; }
  /// Of this rank's kernels, as far as the first batch can tell.
  std::optional<double> launches() const;
  /// At the last thorough look. Once it is not good, it stays as it is.
  const Health& health() const { return health_; }

  /// Runs one batch towards the end of step `goal`. It may end before that, and in mid-step.
  void run_batch(std::int64_t goal);

  /// The thorough look, for a state that is about to be stored or judged.
  bool verify_health();

  /// Says when the run blew up. This may replay the run to find out, and so changes the state.
  std::string locate_blow_up();

private:
  const Setup& run_;
  const SimulationHooks& hooks_;
  Clock& clock_;
  std::int64_t parts_a_step_;
  std::int64_t healthy_part_;
  std::int64_t batch_steps_ = 4;
  double seconds_ = 0;
  std::vector<double> batch_timings_;
  std::optional<double> launches_a_part_;
  Health health_;
};

}  // namespace squall::detail
