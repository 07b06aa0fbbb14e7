#pragma once

#include <squall/app/program.hpp>

namespace squall {

/// The answer to --describe, as docs/reports.md gives it. It throws for all that the settings, the
/// inputs that exist and the number of ranks show to be wrong. It starts neither MPI nor Kokkos.
std::string describe_json(const Program& program, const Settings& settings,
                          const RunOptions& options, std::optional<int> given_ranks);

}  // namespace squall
