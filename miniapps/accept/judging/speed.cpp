#include <accept/judging/speed.hpp>

#include <accept/judging/detectors.hpp>

#include <fmt/format.h>

namespace squall::accept {
namespace {

void add_shortfall(std::string& reason, const Rate& rate, double share, const char* standard) {
  reason += fmt::format("{}{} is {:.0f}% of the {}", reason.empty() ? "" : ", ", rate.name,
                        100 * share, standard);
}

}  // namespace

void keep_best(Rates& best, const Rates& latest) {
  if (best.empty()) best = latest;
  for (std::size_t r = 0; r < latest.size(); ++r) {
    for (std::size_t rank = 0; rank < latest[r].by_rank.size(); ++rank)
      best[r].by_rank[rank] = std::max(best[r].by_rank[rank], latest[r].by_rank[rank]);
  }
}

Found slow_beside_peers(const std::vector<DeviceInfo>& devices, const Rates& rates, double gap) {
  std::map<int, std::string> slow;
  for (const auto& [kind, ranks] : group_by_kind(devices)) {
    for (const Rate& rate : rates) {
      for (const auto& [rank, share] : find_slow(rate.by_rank, ranks, gap))
        add_shortfall(slow[rank], rate, share, "median");
    }
  }
  return {slow.begin(), slow.end()};
}

Found slow_beside_baseline(const std::vector<DeviceInfo>& devices, const Rates& rates,
                           const Baseline& baseline) {
  std::map<int, std::string> slow;
  for (int rank = 0; rank < std::ssize(devices) && !baseline.empty(); ++rank) {
    for (const Rate& rate : rates) {
      const double share = rate.by_rank[rank] / baseline.at(kind_of(devices[rank])).at(rate.name);
      if (!(share >= 1 - device_gap)) add_shortfall(slow[rank], rate, share, "baseline");
    }
  }
  return {slow.begin(), slow.end()};
}

std::string lack_of_peers(const std::vector<DeviceInfo>& devices) {
  std::size_t alone = 0;
  for (const auto& [kind, ranks] : group_by_kind(devices))
    alone += ranks.size() < least_peers ? ranks.size() : 0;
  if (alone == 0) return "";
  return fmt::format("too few peers: {} of {} ranks are not among {} like devices", alone,
                     devices.size(), least_peers);
}

}  // namespace squall::accept
