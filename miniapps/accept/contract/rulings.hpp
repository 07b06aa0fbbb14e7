#pragma once

// How a run is held to a contract or to a baseline.

#include <accept/contract/evidence.hpp>

namespace squall::accept {

/// How far the findings so far fall short of the clauses about these quantities.
enum class Miss : std::uint8_t { none, within_noise, plain };
Miss worst_miss(const Contract& contract, const Findings& findings,
                const std::vector<std::string>& names);

/// The clauses that a run of this level, size and duration cannot check, each with the reason.
std::vector<std::string> out_of_reach(const Contract& contract, const Findings& findings);

/// Adds the check `contract` or `baseline`, which can pass only `at_end`. Then it also lists each
/// clause, and a contract fails the check `contract_checked` if any was not checked.
void hold_to(const Contract& contract, Findings& findings, bool at_end);

}  // namespace squall::accept
