#pragma once

namespace squall::detail {

/// Whether this thread is inside a timer.
bool is_being_timed();

}  // namespace squall::detail
