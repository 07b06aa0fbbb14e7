#pragma once

#include <squall/app/task.hpp>

namespace squall::weather {

/// So many steps of colliding bubbles in a wind, on nx by nx / 2 cells. Its work is in cell steps,
/// and its digest is the sum of those of its copies.
std::unique_ptr<Task> make_task(std::int64_t nx, std::int64_t steps, const TaskRanks& ranks);

}  // namespace squall::weather
