#pragma once

#include <accept/contract/clause.hpp>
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

  /// Those of one rank, which must not outlive this object.
  Facts facts_of(int rank) {
    return [this, rank](const std::string& name) { return of(name)[rank]; };
  }

  /// The place among the contract's kinds of that to which a rank belongs.
  std::optional<std::size_t> kind_of_rank(const Contract& contract, int rank);

private:
  Column collect(const std::string& name) const;

  const Findings& findings_;
  std::map<std::string, Column> columns_;
  std::map<std::string, std::string> names_;  // the scheduler's, by host
};

}  // namespace squall::accept
