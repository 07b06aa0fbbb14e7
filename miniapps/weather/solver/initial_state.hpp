#pragma once

#include <weather/solver/stepper.hpp>

namespace squall::weather {

/// Fills a block with cell averages of the problem's wind, bubbles and exact wave.
void fill_initial_state(const Setup& setup, const StateView& view);

}  // namespace squall::weather
