#pragma once

#include <weather/solver.hpp>

namespace squall::weather {

/// Watches whether a state is still finite, and still suits its time step.
class Health {
public:
  explicit Health(const Solver& solver);

  /// Collective. Looks at the state after `step` steps. Returns whether all has been well so far.
  bool look(std::int64_t step);

  bool is_good() const { return is_stable_ && last_.broken_cells == 0; }
  std::int64_t broken_cells() const { return last_.broken_cells; }

  /// The check `stable`. If it fails, its note names the time step and one that would do.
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
