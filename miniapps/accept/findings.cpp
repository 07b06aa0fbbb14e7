#include <accept/findings.hpp>

#include <squall/app/report/machine.hpp>

namespace squall::accept {

void Findings::add_check(const std::string& check, const Found& found, Verdict verdict) {
  for (const auto& [rank, reason] : found) suspects.push_back({rank, check, verdict, reason});
  const std::string note =
      found.empty() ? ""
                    : text("rank ", found[0].first, " on ", devices[found[0].first].host, ": ",
                           found[0].second,
                           found.size() > 1 ? text("; and ", found.size() - 1, " more") : "");
  checks.push_back(Check::at_most(check, static_cast<double>(found.size()), 0, note));
  checks.back().on_failure = verdict;
}

void Findings::skip_check(const std::string& check, const std::string& reason) {
  checks.push_back(Check::skipped(check, reason));
}

Rates Findings::rates() const {
  Rates all = device_rates;
  all.insert(all.end(), link_rates.begin(), link_rates.end());
  return all;
}

Result Findings::result() const {
  Result result{problem, metrics, checks, digest, {{"suspects", {}}, {"ranks", {}}}};
  const auto identify = [&](int rank) {
    return Fields{{"rank", std::int64_t{rank}},
                  {"host", devices[rank].host},
                  {"device", device_text(devices[rank])}};
  };

  // A rank is listed once, with all that speaks against it.
  std::map<int, std::string> reasons;
  for (const Suspect& s : suspects)
    reasons[s.rank] += (reasons[s.rank].empty() ? "" : "; ") + s.check + ": " + s.reason;
  for (const auto& [rank, reason] : reasons)
    result.lists[0].second.emplace_back(identify(rank)).emplace_back("reason", reason);

  const Rates all = rates();
  for (int rank = 0; rank < std::ssize(devices); ++rank) {
    Fields& row = result.lists[1].second.emplace_back(identify(rank));
    for (const Rate& rate : all) row.emplace_back(rate.name, rate.by_rank[rank]);
  }
  return result;
}

std::string device_text(const DeviceInfo& device) {
  return device.model +
         (device.is_gpu ? " at " + device.bus_id : ", cores " + cores_text(device.cores));
}

std::string kind_of(const DeviceInfo& device) {
  return device.is_gpu ? device.model : text(device.model, " x ", device.threads, " threads");
}

std::map<std::string, std::vector<int>> group_by_kind(const std::vector<DeviceInfo>& devices) {
  std::map<std::string, std::vector<int>> groups;
  for (int rank = 0; rank < std::ssize(devices); ++rank)
    groups[kind_of(devices[rank])].push_back(rank);
  return groups;
}

}  // namespace squall::accept
