#pragma once

// What a program accepts from its user, and how it describes itself.

#include <squall/app/program.hpp>

namespace squall {

/// As in "squall-name".
std::string name_of(const Program& program);

/// The options of a deck, and those that only the command line has.
std::vector<Option> command_line_options(const Program& program);

/// The answer to --help, --version or --list-kernels, or an empty string if none is asked.
std::string answer_query(const Program& program, const Settings::Layer& flags);

/// The options that name the files which this run writes.
std::vector<std::string> outputs_of(const Program& program, const Settings& settings);

/// Finds out before any long work that the results can be written, and will replace no input.
void check_files(const Program& program, const Job& job, const Settings& settings);

}  // namespace squall
