#pragma once

// The pictures of the HTML page, as SVG. Their size does not grow with the number of ranks.

#include <accept/findings.hpp>

#include <set>

namespace squall::accept {

/// A dot for each rank, on a line from zero with a tick at the median.
std::string strip_plot(const Findings& findings, const Rate& rate, const std::set<int>& suspects);

/// The speed of the soak over time, and the power and temperature if they were read. It is empty
/// without a soak.
std::string soak_charts(const Rows& rounds);

}  // namespace squall::accept
