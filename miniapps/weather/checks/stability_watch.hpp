#pragma once

#include <weather/solver/solver.hpp>

#include <squall/simulation/simulation.hpp>

namespace squall::weather {

/// Watches whether a state is still finite, and still suits its time step.
class StabilityWatch {
public:
  explicit StabilityWatch(const Solver& solver);

  /// Collective. Looks at the state after `step` steps.
  Health look(std::int64_t step);

  /// The check `stable`, for the last look. If it fails, its note names the time step and one that
  /// would do.
  Check stability() const;

private:
  const Solver& solver_;
  Signals stable_;
  Survey last_;
  Signals fastest_;  // of the looks at states that were still finite
  std::int64_t step_ = 0;
  bool is_stable_ = true;
};

}  // namespace squall::weather
