#pragma once

#include <accept/contract/contract.hpp>
#include <accept/findings.hpp>

namespace squall::accept {

/// A run's findings, as the value that each quantity has for each rank.
class Evidence {
public:
  using Column = std::vector<std::optional<Value>>;

  explicit Evidence(const Findings& findings) : findings_(findings) {}

  /// By rank. A value that was not measured is empty. The names are those of a report, and of a
  /// clause's conditions.
  const Column& of(const std::string& name);

  /// The place among the contract's kinds of that to which a rank belongs.
  std::optional<std::size_t> kind_of_rank(const Contract& contract, int rank);

private:
  Column collect(const std::string& name) const;

  const Findings& findings_;
  std::map<std::string, Column> columns_;
};

/// Whether a value from a report keeps the clause. One that is not a number keeps none.
bool keeps(const Clause& clause, const Value& value);

}  // namespace squall::accept
