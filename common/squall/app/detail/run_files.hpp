#pragma once

#include <squall/app/program.hpp>
#include <squall/io/file_lock.hpp>

#include <list>

namespace squall {

/// Those of the program's `reads` that name a file in these settings.
std::vector<std::string> inputs_of(const Program& program, const Settings& settings);

/// Throws if a file that the run writes is also another of its files.
void require_distinct_files(const Program& program, const Settings& settings);

/// Collective. Proves that every file which a run will write can be written, and that none of them
/// is another of its files. No other run can write them while rank 0 holds what this returns.
std::list<FileLock> lock_files(const Program& program, const Settings& settings,
                               const Communicator& comm);

}  // namespace squall
