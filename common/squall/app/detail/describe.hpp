#pragma once

#include <squall/app/program.hpp>

namespace squall {

/// The answer to --describe, as docs/reports.md gives it, for a job on this many ranks. It starts
/// MPI only if the job must read its input files, and never starts Kokkos.
std::string describe_json(const Program& program, const Settings& settings, const Job& job,
                          std::int64_t ranks);

}  // namespace squall
