#pragma once

#include <squall/app/report/result.hpp>

#include <span>

namespace squall {

/// What the literature gives for a metric at the end of a run.
struct PublishedValue {
  const char* metric;
  double value;
  double tolerance;
};

/// Adds a check for each value. They are skipped if the run has stopped early, or if `obstacle`
/// says why they do not apply.
inline void check_published(std::span<const PublishedValue> values, std::string obstacle,
                            Result& result) {
  if (result.metric("finished") == 0) obstacle = "the run stopped early";
  for (const auto& [metric, value, tolerance] : values) {
    result.checks.push_back(obstacle.empty() ? Check::between(metric, result.metric(metric),
                                                              value - tolerance, value + tolerance)
                                             : Check::skipped(metric, obstacle));
  }
}

}  // namespace squall
