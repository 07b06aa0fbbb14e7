#pragma once

// How output files and checkpoints hold their problem, so that a later run can take it from them.

#include <weather/problem.hpp>

#include <squall/app/cli/settings.hpp>
#include <squall/io/netcdf.hpp>

namespace squall::weather {

/// Collective. Sets the attributes squall_problem and, if there is a sounding, squall_sounding.
void store_problem(NetcdfFile& file, const Problem& problem);

/// The problem in a file's attributes, if they hold one. Throws unless all of it is understood.
std::optional<Problem> stored_problem(const std::map<std::string, Attribute>& attributes,
                                      const std::string& path);

/// `name=value` lines from the file at `path`, under the names of flags.
Settings::Layer stored_settings(const std::string& lines, const std::string& path);

}  // namespace squall::weather
