#pragma once

#include <optional>
#include <string>

namespace squall::detail {

/// A date in UTC, with or without a time of day, in the form 2020-06-01 12:30:00.
std::optional<std::string> parse_date(const std::string& words);

}  // namespace squall::detail
