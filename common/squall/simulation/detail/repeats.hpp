#pragma once

#include <squall/app/context.hpp>
#include <squall/app/job.hpp>

namespace squall::detail {

/// Collective. Runs `again` silently until there have been `count` runs, of which `result` was the
/// first. That gets the speed of the median run, and a check that all have ended with one digest.
void repeat(const Job& again, std::int64_t count, const Context& context, Result& result);

}  // namespace squall::detail
