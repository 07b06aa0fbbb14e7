#pragma once

// What a run says of itself at its start and at its end.

#include <squall/simulation/detail/integrator.hpp>

namespace squall::detail {

std::string headline(const Setup& run);

/// Collective. The speed, the digest and all the checks.
Result summarize(const Setup& run, const Context& context, Integrator& integrator, bool stopped);

}  // namespace squall::detail
