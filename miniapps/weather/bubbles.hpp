#pragma once

// Where the bubbles of the initial state meet the grid.

#include <weather/problem.hpp>

namespace squall::weather {

/// A cell's average is taken over its three Gauss-Legendre points in each direction: its centre,
/// and those that lie this share of its width to either side.
inline constexpr double gauss_offset = 0.3872983346207417;

/// Whether any of those points lies inside a bubble that reaches into the domain.
bool touches_a_cell(const Bump& bubble, const Problem& problem);

}  // namespace squall::weather
