#pragma once

#include <weather/problem/problem.hpp>

#include <squall/app/cli/notes.hpp>
#include <squall/io/variable_reader.hpp>

#include <array>

namespace squall::weather {

/// The variable of an initial file that holds each field, or null. Throws unless every other
/// variable is a coordinate or the like, or a further one of Squall's own output.
std::array<const VariableHeader*, variables> find_fields(const NetcdfContents& contents,
                                                         const Notes& notes);

}  // namespace squall::weather
