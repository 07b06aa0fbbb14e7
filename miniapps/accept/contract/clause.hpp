#pragma once

// What the clauses of a contract say of one node. squall-accept applies these rules during a run,
// and squall-report applies them to stored reports, through squall-judge.

#include <accept/contract/contract.hpp>

#include <functional>

namespace squall::accept {

/// Gives what a run has found on one node, under the names of a report, or nothing.
using Facts = std::function<std::optional<Value>(const std::string& name)>;

/// Whether a value from a report keeps the clause. One that is not a number keeps no limit.
bool keeps(const Clause& clause, const Value& value);

/// Why the run is not one for which the clause was promised, or an empty string.
std::string unmet_condition(const Clause& clause, const Facts& facts);

/// Why the run cannot decide the clause, or an empty string.
std::string why_unchecked(const Clause& clause, const Facts& facts);

/// The place of the node's kind among those of the contract. Without facts, only its name can tell.
std::optional<std::size_t> kind_of_node(const Contract& contract, const std::string& host,
                                        const Facts& facts);

/// The clause's limit in the unit of a report.
Value limit_in_report(const Clause& clause);

/// As in "at least 2500 GB/s".
std::string promise_text(const Clause& clause);

}  // namespace squall::accept
