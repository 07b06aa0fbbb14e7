#pragma once

#include <algorithm>
#include <numeric>
#include <vector>

namespace squall::lesson {

struct Diagnosis {
  double network;    ///< the seconds that the messages themselves have cost
  double imbalance;  ///< the mean seconds that the other ranks have waited for the late one
  int late_rank;     ///< which holds the others up
};

/// `waits` has the seconds that each of two or more ranks has spent waiting for its halos.
inline Diagnosis diagnose(const std::vector<double>& waits) {
  const double sum = std::accumulate(waits.begin(), waits.end(), 0.0);
  const auto ranks = static_cast<double>(waits.size());
  const auto late = std::max_element(waits.begin(), waits.end());
  return {sum / ranks, 0, static_cast<int>(late - waits.begin())};
}

}  // namespace squall::lesson
