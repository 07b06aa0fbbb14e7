#pragma once

#include <accept/phases/phase.hpp>

namespace squall::accept {

/// One run of every workload on every rank: the measurements by workload, and then by rank.
using Round = std::vector<std::vector<Measurement>>;

/// Collective. Each rank runs the workloads by itself. Rank 0 gets the measurements, and the other
/// ranks an empty round.
Round run_round(const PhaseContext& context, std::uint64_t seed);

Rates rates_of(const Round& round);

}  // namespace squall::accept
