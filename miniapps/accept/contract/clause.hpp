#pragma once

// What the clauses of a contract say of one node. squall-accept applies these rules during a run,
// and squall-report applies them to stored reports, through squall-judge.

#include <accept/contract/contract.hpp>

#include <functional>

namespace squall::accept {

/// Gives what a run has found on one node, under the names of a report, or nothing.
using Facts = std::function<std::optional<Value>(const std::string& name)>;

/// A run that has tested less of the memory than this share has in effect tested none.
inline constexpr double least_memory_share = 1e-4;

/// The share of the installed memory that the check `memory` or `host_memory` has covered.
std::optional<double> memory_share(const Facts& facts, const std::string& check);

/// What the clause is judged on. For a full load, that is its rate in the soak, if there was one.
std::optional<Value> value_for(const Clause& clause, const Facts& facts);

/// Whether the clause was promised for a job with another number of ranks or nodes.
bool is_for_another_job(const Clause& clause, const Facts& facts);

/// Whether a value from a report keeps the clause. One that is not a number keeps no limit.
bool keeps(const Clause& clause, const Value& value);

/// Why the run is not one for which the clause was promised, or an empty string.
std::string unmet_condition(const Clause& clause, const Facts& facts);

/// Why the run cannot decide the clause, or an empty string.
std::string why_unchecked(const Clause& clause, const Facts& facts);

/// The place of the node's kind among those of the contract. Any of its names can place it, and
/// without facts only they can.
std::optional<std::size_t> kind_of_node(const Contract& contract,
                                        const std::vector<std::string>& names, const Facts& facts);

/// The clause's limit in the unit of a report.
Value limit_in_report(const Clause& clause);

/// As in "at least 2500 GB/s".
std::string promise_text(const Clause& clause);

}  // namespace squall::accept
