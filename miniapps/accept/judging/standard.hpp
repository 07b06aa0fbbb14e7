#pragma once

// The rule by which one of several peers is slow. docs/judging.md gives its reasons.

#include <squall/app/report/result.hpp>

namespace squall::accept {

/// With fewer like devices than this, nobody can be called slow beside the others.
inline constexpr std::size_t least_peers = 3;

/// What a group of peers expects of each of its members. The last three are shares of the median.
struct Standard {
  static constexpr double most_excused = 0.4;  ///< No spread excuses half speed.

  std::size_t peers;
  double median;
  double spread;  ///< a robust standard deviation: 1.4826 median absolute deviations
  double floor;
  double gap;  ///< a larger shortfall than this is slow

  /// The gap is the floor, or up to `most_gap` if chance would put a healthy member that far out.
  /// The largest of n normal deviates is near sqrt(2 ln n), and the gap allows one standard
  /// deviation more. A `fixed` gap is always the floor.
  Standard(const std::vector<double>& rates, double least_gap, bool fixed = false,
           double most_gap = most_excused);

  /// A rate that is not a number is slow too.
  bool is_slow(double rate) const { return !(rate >= (1 - gap) * median); }

  /// A row for the report's thresholds.
  Fields row(const std::string& check, const std::string& rate, const std::string& group) const;
};

}  // namespace squall::accept
