#pragma once

#include <storm/solver/wind_gauge.hpp>

#include <squall/simulation/simulation.hpp>

namespace squall::storm {

/// Watches whether the winds still suit the time step, and whether the water stays positive.
class Watch {
public:
  explicit Watch(const Solver& solver) : solver_(solver), gauge_(solver) {}

  /// Notes the winds after every few steps. It is not collective.
  void after_step(std::int64_t step);

  // These are collective.
  bool looks_healthy();
  Health inspect();

  /// The largest sum over the axes of |wind| dt / spacing that has been seen.
  double courant() const { return fastest_ * solver_.problem().dt; }
  /// As of the last inspection.
  Check stability() const;
  Check positivity() const;

private:
  bool is_stable() const;

  const Solver& solver_;
  WindGauge gauge_;
  double fastest_ = 0;  // the sum of |wind| / spacing, as long as that was stable
  bool is_broken_ = false;
  double least_water_ = 0;
};

}  // namespace squall::storm
