#pragma once

// The header and the coordinates of an output file. Both functions are collective.

#include <squall/simulation/detail/setup.hpp>

namespace squall::detail {

/// Writes all of a new file but its records. A choice without fields gives a file of time series.
void define_output(NetcdfFile& file, const Setup& run, const OutputChoice& choice);

/// Throws unless this run's records would mean the same as those that the file has. Another tool
/// may have packed, cropped or reordered it since it was written.
void require_appendable(NetcdfFile& file, const std::string& path, const Setup& run,
                        const OutputChoice& choice);

/// The date from which the times of an output count, if they do.
std::optional<std::string> start_date_of(const NetcdfFile& file);

}  // namespace squall::detail
