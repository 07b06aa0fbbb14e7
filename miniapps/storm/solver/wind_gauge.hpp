#pragma once

#include <storm/solver/solver.hpp>

namespace squall::storm {

/// Measures this rank's largest sum over the axes of |wind| / spacing, which is infinite for a NaN.
/// Nothing here is collective.
class WindGauge {
public:
  explicit WindGauge(const Solver& solver);
  WindGauge(const WindGauge&) = delete;
  WindGauge& operator=(const WindGauge&) = delete;
  ~WindGauge();

  /// Queues a measurement, for which the host does not wait.
  void measure();
  /// Those since the last call, in their order.
  std::vector<double> take();

private:
  struct Slots;
  void collect();

  const Solver& solver_;
  std::unique_ptr<Slots> slots_;
  int queued_ = 0;
  std::vector<double> done_;
};

}  // namespace squall::storm
