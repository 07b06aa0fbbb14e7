#pragma once

// How fast a problem's signals may become, and the time step that follows. docs/scheme.md gives the
// estimates.

#include <weather/problem/stability.hpp>

namespace squall::weather {

/// One row of a state that a run starts from.
struct RowSummary {
  double wind = 0;     ///< its mean
  double warmth = 0;   ///< the mean departure of theta
  double warmest = 0;  ///< the most by which a cell lies above that mean, and below it
  double coldest = 0;
  double eddies = 0;  ///< the most by which a cell's wind differs from the mean
  Signals signals{};
};

class StepLimits {
public:
  /// Of a run that starts from the problem's bubbles, or else from fields with these rows.
  explicit StepLimits(const Problem& problem, const std::vector<RowSummary>& rows = {});

  /// The problem's own `cfl` if that is safe, and otherwise one with room to spare. It is 0 if no
  /// step is safe.
  double safe_cfl() const;

  /// A `cfl` with room to spare both for what is expected and for signals that have been seen.
  double cfl_after(const Signals& seen) const;

private:
  void add_bubbles();
  void add_profile(const std::vector<RowSummary>& rows);
  Signals expected(double share_of_falling) const;

  Problem problem_;
  Signals start_;  // in the first state
  Signals calm_;   // in its means at each height
  // The winds that may come of warm air, of cold air, of steady forcing, and of a shear.
  double rising_ = 0;
  double falling_ = 0;
  double forced_ = 0;
  double sheared_ = 0;
};

}  // namespace squall::weather
