#pragma once

#include <squall/app/report/result.hpp>
#include <squall/runtime/device.hpp>

#include <map>
#include <set>

namespace squall::accept {

/// Ranks, each with a reason.
using Found = std::vector<std::pair<int, std::string>>;

/// A failure that cannot be traced to one rank. It blames nobody, but its ranks are not cleared.
struct Doubt {
  std::string reason;
  std::vector<int> ranks{};  ///< empty for all of them

  static auto members(auto& self) { return std::tie(self.reason, self.ranks); }
};

/// What speaks against a check. If it is empty, the check passes.
struct Blame {
  Found suspects{};
  std::vector<Doubt> doubts{};

  std::size_t size() const { return suspects.size() + doubts.size(); }
  bool empty() const { return size() == 0; }

  static auto members(auto& self) { return std::tie(self.suspects, self.doubts); }
};

struct Failure {
  std::string check;
  Verdict verdict;
  Blame blame;

  static auto members(auto& self) { return std::tie(self.check, self.verdict, self.blame); }
};

/// Something that every rank has measured on its own. More is better, unless it is a latency.
struct Rate {
  std::string name;
  std::vector<double> by_rank;

  static auto members(auto& self) { return std::tie(self.name, self.by_rank); }
};
using Rates = std::vector<Rate>;

/// What a run says of one host.
struct Node {
  std::string host;
  std::string name;  ///< by which the scheduler knows it
  Verdict verdict = Verdict::pass;
  bool suspect = false;  ///< if not, any verdict but `pass` is `incomplete`
  std::string reason{};
  std::set<std::string> failed_checks{};
  std::set<std::string> unfinished_checks{};  ///< that could not be carried out on it
};

using Rows = std::vector<Fields>;

std::optional<Value> field(const Fields& fields, const std::string& name);

/// The field as text, or an empty string.
inline std::string text_in(const Fields& fields, const std::string& name) {
  return value_text(field(fields, name).value_or(std::string()));
}

/// All that a run has found out. It lives on rank 0.
struct Findings {
  std::vector<DeviceInfo> devices;
  std::vector<std::string> node_names;  ///< the scheduler's, by rank; any or all may be missing
  Rates device_rates;                   ///< one for each workload
  Rates link_rates;
  std::vector<Check> checks;
  std::vector<Failure> failures;
  Fields problem;
  Fields metrics;
  Fields run;
  std::uint64_t digest = 0;

  // The report's further lists, which docs/reports.md describes.
  Rows thresholds;
  Rows soak;
  Rows dips;
  Rows counters;
  Rows inventory;
  Rows clauses;

  /// Adds a check, or replaces the one of that name.
  void set_check(const std::string& check, const Blame& blame, Verdict verdict = Verdict::wrong);
  /// For a check that is still going on: it can already fail, but not yet pass.
  void set_if_failed(const std::string& check, const Blame& blame,
                     Verdict verdict = Verdict::wrong);
  /// Lists a check as skipped, unless it has a result.
  void skip_check(const std::string& check, const std::string& reason);
  /// Lists a threshold that does not depend on the peers.
  void add_threshold(const std::string& check, const std::string& quantity, double limit);

  /// Null if there is none.
  const Check* find_check(const std::string& name) const;
  Verdict verdict() const;
  /// The ranks that a check with this verdict has named, in order.
  std::vector<int> suspects(Verdict verdict) const;
  /// The fault that was injected, as in "flip:1", or an empty string.
  std::string injection() const;
  /// The rates of the devices, and then those of the links.
  Rates rates() const;
  /// Every host, in the order of their names.
  std::vector<Node> nodes() const;
  /// The start of a row about a rank: its number, host and device.
  Fields identify(int rank) const;
  /// Each suspect once, with all that speaks against it.
  Rows suspect_rows() const;
  Rows doubt_rows() const;

  Result result() const;

  static auto members(auto& self) {
    return std::tie(self.devices, self.node_names, self.device_rates, self.link_rates, self.checks,
                    self.failures, self.problem, self.metrics, self.run, self.digest,
                    self.thresholds, self.soak, self.dips, self.counters, self.inventory,
                    self.clauses);
  }
};

/// A rank's GPU by model and bus id, or its cores.
std::string device_text(const DeviceInfo& device);

/// Ranks with equal keys are like devices, whose speeds may be compared.
std::string kind_of(const DeviceInfo& device);

/// Ranks that may be compared with each other, by the name of their group.
using Groups = std::map<std::string, std::vector<int>>;

/// The ranks of each kind of device.
Groups group_by_kind(const std::vector<DeviceInfo>& devices);

/// Whether all these ranks, of which there is at least one, have the same host.
bool on_one_host(const Found& found, const std::vector<DeviceInfo>& devices);

}  // namespace squall::accept
