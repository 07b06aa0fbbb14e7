#pragma once

// From timings to figures of merit and a score.

#include <suite/problem.hpp>

#include <squall/app/probe/roofline.hpp>

#include <optional>

namespace squall::suite {

/// All that was measured of one problem.
struct Figure {
  std::string name;
  std::string unit;
  std::string description;
  Work work;
  std::vector<double> seconds{};  ///< of one run, in each round
  std::uint64_t digest = 0;
  std::optional<Limits> limits{};  ///< of the device, which every figure in the score has
  std::optional<double> launches{};
  std::optional<double> watts{};
};

/// Adds the score to a result's metrics, and the figures to its lists `figures` and `rounds`.
void add_score(const std::vector<Figure>& all, Result& result);

/// The figures as a table for a terminal.
std::string figure_table(const std::vector<Figure>& figures);

}  // namespace squall::suite
