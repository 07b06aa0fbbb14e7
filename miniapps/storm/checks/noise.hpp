#pragma once

#include <storm/solver/solver.hpp>

#include <squall/app/report/result.hpp>

namespace squall::storm {

/// Looks for the noise that an unstable step leaves: horizontal winds that alternate from layer to
/// layer, and that are stronger than the bubbles could have made them.
class NoiseWatch {
public:
  explicit NoiseWatch(const Solver& solver);

  /// Collective.
  void look();

  /// For the worst state that it has seen.
  Check check() const;

private:
  const Solver& solver_;
  std::vector<double> is_judged_;  // 1 or 0 for each layer
  double harmless_;                // in m/s
  Zigzag worst_{};
};

}  // namespace squall::storm
