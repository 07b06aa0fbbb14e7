#pragma once

// From timings to figures of merit and a score. These are pure functions.

#include <suite/problem.hpp>

#include <optional>

namespace squall::suite {

/// All that was measured of one problem.
struct Figure {
  std::string name;
  std::string unit;
  std::string description;
  Work work;
  std::vector<double> seconds{};  ///< of one run, in each round
  double copy_bandwidth = 0;
  double peak_flops = 0;
  std::optional<double> watts{};
};

/// Adds the score to a result's metrics, and each figure to its list `figures`.
void add_score(const std::vector<Figure>& figures, Result& result);

/// The figures as a table for a terminal.
std::string figure_table(const std::vector<Figure>& figures);

}  // namespace squall::suite
