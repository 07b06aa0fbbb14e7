#pragma once

// What a machine is promised to do. docs/contracts.md describes the file.

#include <accept/contract/quantities.hpp>

namespace squall::accept {

struct Clause {
  Quantity quantity;
  std::string name;  ///< as in "node.gpu.copy_gb_per_s"
  Value limit;       ///< in the quantity's unit
  /// What must be so in a run for it to check this clause, such as its level and its ranks.
  Fields conditions{};
  std::optional<std::size_t> kind{};  ///< of the nodes to which it applies; by default all
  std::optional<double> gap{};        ///< in a baseline, the shortfall that the limit allows
};

struct NodeKind {
  std::string name;
  std::vector<std::string> hosts{};  ///< patterns of their names
  std::int64_t count = 0;            ///< of the nodes that it is to have, if the contract says so
};

struct Contract {
  /// A baseline demands nothing, and its kinds are those of devices.
  bool is_baseline = false;
  std::string title{};
  std::string level{};  ///< empty if it names none
  double nodes_percent = 100;
  std::vector<NodeKind> kinds{};
  std::vector<Clause> clauses{};
  /// Checks that a baseline cannot make, each with the reason.
  std::vector<std::pair<std::string, std::string>> omissions{};

  const char* check() const { return is_baseline ? "baseline" : "contract"; }
};

/// Throws for any flaw in the text.
Contract parse_contract(const std::string& content, const std::string& path);

Contract read_contract(const std::string& path);

/// The clauses that a run of squall-accept can check, and so not the suite's or HPCG's.
Contract without_ratings(Contract contract);

using Version = std::vector<std::int64_t>;

/// The numbers of a text like "570.86.15", if it is one.
std::optional<Version> version_in(const std::string& words);

/// The same for a text like ">= 570".
std::optional<Version> least_version(std::string words);

/// The runs of letters and digits in a text, in lower case and with a space on each side of each.
std::string spaced_words(const std::string& name);

}  // namespace squall::accept
