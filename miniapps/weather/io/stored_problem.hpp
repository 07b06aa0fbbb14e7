#pragma once

// How output files and checkpoints hold their problem, so that a later run can take it from them.

#include <weather/problem/problem.hpp>

#include <squall/simulation/checkpoint.hpp>

namespace squall::weather {

/// What a file needs beside the identity, for the problem to be read from it again.
Fields problem_attributes(const Problem& problem);

/// The problem in a file's attributes, if they hold one. Throws unless all of it is understood.
std::optional<Problem> stored_problem(const std::map<std::string, Attribute>& attributes,
                                      const std::string& path);

/// The same for a checkpoint, which must hold one. If its header does not say what the time step
/// was, that is filled in.
Problem checkpoint_problem(CheckpointHeader& header, const std::string& path);

}  // namespace squall::weather
