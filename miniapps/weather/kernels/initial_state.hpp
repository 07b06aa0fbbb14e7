#pragma once

#include <weather/kernels/stepper.hpp>

namespace squall::weather {

/// Fills a block with cell averages of the problem's wind and bubbles.
void fill_initial_state(const Problem& problem, const Decomposition& block, const AnyField& state);

}  // namespace squall::weather
