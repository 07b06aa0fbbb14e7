#pragma once

#include <squall/squall.hpp>

namespace squall::lesson {

/// Return the first row of `part`, so that the parts have about equal numbers of entries.
/// Row r has the entries from starts[r] up to starts[r + 1].
inline Index first_row(const std::vector<Index>& starts, Index part, Index parts) {
  return (std::ssize(starts) - 1) * part / parts;
}

}  // namespace squall::lesson
