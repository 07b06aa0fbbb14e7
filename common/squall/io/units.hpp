#pragma once

#include <optional>
#include <string>

namespace squall {

/// The factor that turns a difference in the units `from` into one in the units `to`, or nothing if
/// they measure different things. A difference has no offset, so from degC to K it is 1. Unless the
/// two are spelt alike, this needs a build with UDUNITS-2, and throws for units that it cannot
/// read.
std::optional<double> unit_factor(const std::string& from, const std::string& to);

}  // namespace squall
