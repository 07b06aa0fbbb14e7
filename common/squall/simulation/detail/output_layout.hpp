#pragma once

// The header and the coordinates of an output file. Its `grid` is the run's, or that of the ids of
// its particles. What takes a file is collective.

#include <squall/simulation/detail/setup.hpp>

namespace squall::detail {

/// For a variable of this name that holds places along an axis of the grid.
VariableInfo axis_info(const std::string& name, const std::string& axis);
void mark_axis(NetcdfFile& file, const std::string& name, const std::string& axis);

/// Writes all of a new file but its records. A choice without fields gives a file of time series.
void define_output(NetcdfFile& file, const Setup& run, const Grid& grid,
                   const OutputChoice& choice);

/// Throws unless this run's records would mean the same as those that the file has. Another tool
/// may have packed, cropped or reordered it since it was written.
void require_appendable(NetcdfFile& file, const std::string& path, const Setup& run,
                        const Grid& grid, const OutputChoice& choice);

/// The date from which the times of an output count, if they do.
std::optional<std::string> start_date_of(const NetcdfFile& file);

}  // namespace squall::detail
