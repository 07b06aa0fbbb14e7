#include <accept/findings.hpp>

#include <accept/judging/coverage.hpp>

#include <squall/app/report/machine.hpp>
#include <squall/runtime/table.hpp>

#include <algorithm>
#include <set>

namespace squall::accept {
namespace {

void add_reason(std::string& reasons, const std::string& reason) {
  reasons += (reasons.empty() ? "" : "; ") + reason;
}

/// The scheduler's names, unless a launcher has copied one host's name to others.
void name_nodes(std::map<std::string, Node>& nodes) {
  std::set<std::string> names;
  for (const auto& [host, node] : nodes) names.insert(node.name);
  if (names.size() == nodes.size() && !names.contains("")) return;
  for (auto& [host, node] : nodes) node.name = host;
}

void withhold_pass(Node& node, const Failure& failure, const std::string& reason) {
  const bool unfinished = failure.verdict == Verdict::incomplete;
  (unfinished ? node.unfinished_checks : node.failed_checks).insert(failure.check);
  if (node.verdict != Verdict::pass) return;
  node.verdict = Verdict::incomplete;
  node.reason = reason;
}

}  // namespace

std::optional<Value> field(const Fields& fields, const std::string& name) {
  const auto found = std::ranges::find(fields, name, &Fields::value_type::first);
  return found == fields.end() ? std::nullopt : std::optional(found->second);
}

const Check* Findings::find_check(const std::string& name) const {
  const auto found = std::ranges::find(checks, name, &Check::name);
  return found == checks.end() ? nullptr : &*found;
}

void Findings::set_check(const std::string& check, const Blame& blame, Verdict verdict) {
  std::string note = blame.doubts.empty() ? "" : blame.doubts[0].reason;
  if (!blame.suspects.empty()) {
    const auto& [rank, reason] = blame.suspects[0];
    note = text("rank ", rank, " on ", devices[rank].host, ": ", reason);
  }
  if (blame.size() > 1) note += text("; and ", blame.size() - 1, " more");

  std::erase_if(checks, [&](const Check& old) { return old.name == check; });
  checks.push_back(Check::at_most(check, static_cast<double>(blame.size()), 0, note));
  checks.back().on_failure = verdict;
  std::erase_if(failures, [&](const Failure& old) { return old.check == check; });
  if (!blame.empty()) failures.push_back({check, verdict, blame});
}

void Findings::set_if_failed(const std::string& check, const Blame& blame, Verdict verdict) {
  if (!blame.empty()) set_check(check, blame, verdict);
}

void Findings::skip_check(const std::string& check, const std::string& reason) {
  if (find_check(check) == nullptr) checks.push_back(Check::skipped(check, reason));
}

void Findings::add_threshold(const std::string& check, const std::string& quantity, double limit) {
  thresholds.push_back({{"check", check}, {"quantity", quantity}, {"limit", limit}});
}

Verdict Findings::verdict() const { return Result{{}, {}, checks, 0, {}}.verdict(); }

std::vector<int> Findings::suspects(Verdict verdict) const {
  std::set<int> ranks;
  for (const Failure& failure : failures) {
    if (failure.verdict != verdict) continue;
    for (const auto& [rank, reason] : failure.blame.suspects) ranks.insert(rank);
  }
  return {ranks.begin(), ranks.end()};
}

std::string Findings::injection() const { return text_in(problem, "inject"); }

Rates Findings::rates() const {
  Rates all = device_rates;
  all.insert(all.end(), link_rates.begin(), link_rates.end());
  return all;
}

std::vector<Node> Findings::nodes() const {
  std::map<std::string, Node> by_host;
  for (std::size_t rank = 0; rank < devices.size(); ++rank) {
    const std::string& host = devices[rank].host;
    by_host.emplace(host, Node{host, rank < node_names.size() ? node_names[rank] : ""});
  }
  name_nodes(by_host);
  for (const auto& [check, verdict, blame] : failures) {
    for (const auto& [rank, reason] : blame.suspects) {
      Node& node = by_host[devices[rank].host];
      node.suspect = true;
      node.failed_checks.insert(check);
      node.verdict = worse_of(node.verdict, verdict);
      add_reason(node.reason, text("rank ", rank, ' ', check, ": ", reason));
    }
  }
  for (const Failure& failure : failures) {
    for (const auto& [reason, ranks] : failure.blame.doubts) {
      const std::string why = failure.check + ": " + reason;
      for (const int rank : ranks) withhold_pass(by_host[devices[rank].host], failure, why);
      if (!ranks.empty()) continue;
      for (auto& [host, node] : by_host) withhold_pass(node, failure, why);
    }
  }
  std::vector<Node> all;
  all.reserve(by_host.size());
  for (const auto& [host, node] : by_host) all.push_back(node);
  return all;
}

Fields Findings::identify(int rank) const {
  return {{"rank", std::int64_t{rank}},
          {"host", devices[rank].host},
          {"device", device_text(devices[rank])}};
}

Rows Findings::suspect_rows() const {
  std::map<int, std::string> reasons;
  for (const auto& [check, verdict, blame] : failures) {
    for (const auto& [rank, reason] : blame.suspects)
      add_reason(reasons[rank], text(check, ": ", reason));
  }
  Rows rows;
  for (const auto& [rank, reason] : reasons)
    rows.emplace_back(identify(rank)).emplace_back("reason", reason);
  return rows;
}

Rows Findings::doubt_rows() const {
  Rows rows;
  for (const auto& [check, verdict, blame] : failures) {
    for (const auto& [reason, ranks] : blame.doubts) {
      rows.push_back({{"check", check},
                      {"ranks", ranks.empty() ? "all" : cores_text(ranks)},
                      {"reason", reason}});
    }
  }
  return rows;
}

Result Findings::result() const {
  Rows node_rows;
  for (const Node& node : nodes()) {
    node_rows.push_back(
        {{"host", node.host},
         {"name", node.name},
         {"verdict", name_of(node.verdict)},
         {"suspect", node.suspect},
         {"reason", node.reason},
         {"failed_checks", comma_list({node.failed_checks.begin(), node.failed_checks.end()})},
         {"unfinished_checks",
          comma_list({node.unfinished_checks.begin(), node.unfinished_checks.end()})}});
  }
  Rows rank_rows;
  const Rates all = rates();
  for (int rank = 0; rank < std::ssize(devices); ++rank) {
    Fields& row = rank_rows.emplace_back(identify(rank));
    for (const Rate& rate : all) row.emplace_back(rate.name, rate.by_rank[rank]);
  }
  Result result{problem,
                metrics,
                checks,
                digest,
                {{"suspects", suspect_rows()},
                 {"doubts", doubt_rows()},
                 {"nodes", node_rows},
                 {"thresholds", thresholds},
                 {"ranks", rank_rows},
                 {"counters", counters},
                 {"dips", dips},
                 {"inventory", inventory},
                 {"clauses", clauses},
                 {"soak", soak}}};
  const Coverage coverage = coverage_of(*this);
  result.headline = coverage.headline;
  result.not_judged = coverage.not_judged;
  return result;
}

std::string device_text(const DeviceInfo& device) {
  return device.model +
         (device.is_gpu ? " at " + device.bus_id : ", cores " + cores_text(device.cores));
}

std::string kind_of(const DeviceInfo& device) {
  return device.is_gpu ? device.model
                       : device.model + " x " + std::to_string(device.threads) + " threads";
}

Groups group_by_kind(const std::vector<DeviceInfo>& devices) {
  Groups groups;
  for (int rank = 0; rank < std::ssize(devices); ++rank)
    groups[kind_of(devices[rank])].push_back(rank);
  return groups;
}

bool on_one_host(const Found& found, const std::vector<DeviceInfo>& devices) {
  return std::all_of(found.begin(), found.end(), [&](const auto& entry) {
    return devices[entry.first].host == devices[found[0].first].host;
  });
}

}  // namespace squall::accept
