#pragma once

// The header and the coordinates of an output file. Both functions are collective.

#include <squall/simulation/detail/run.hpp>

namespace squall::detail {

/// Writes all of a new file but its records.
void define_output(NetcdfFile& file, const Run& run);

/// Throws unless this run's records would mean the same as those that the file has. Another tool
/// may have packed, cropped or reordered it since it was written.
void require_appendable(NetcdfFile& file, const Run& run);

/// The date from which the times of an output count, if they do.
std::optional<std::string> start_date_of(const NetcdfFile& file);

}  // namespace squall::detail
