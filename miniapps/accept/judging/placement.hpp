#pragma once

#include <accept/findings.hpp>

namespace squall::accept {

/// Ranks that share a GPU, or whose threads outnumber the cores on which they and others may run.
Found find_shared(const std::vector<DeviceInfo>& devices);

}  // namespace squall::accept
