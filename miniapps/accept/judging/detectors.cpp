#include <accept/judging/detectors.hpp>

#include <squall/app/report/machine.hpp>
#include <squall/math/median.hpp>

#include <algorithm>
#include <cmath>
#include <set>

namespace squall::accept {

std::vector<Outlier> find_slow(const std::vector<double>& rates, const std::vector<int>& ranks,
                               double gap) {
  if (ranks.size() < least_peers) return {};
  std::vector<double> values;
  values.reserve(ranks.size());
  for (const int rank : ranks) values.push_back(rates[rank]);
  const double centre = median(values);
  for (double& value : values) value = std::abs(value - centre);
  const double shortfall =
      std::max(gap * centre, std::min(5 * 1.4826 * median(values), centre / 2));

  std::vector<Outlier> slow;
  for (const int rank : ranks) {
    if (rates[rank] < centre - shortfall) slow.push_back({rank, rates[rank] / centre});
  }
  return slow;
}

Found find_shared(const std::vector<DeviceInfo>& devices) {
  // Each thread is spread evenly over the cores that it may use. A GPU's host needs one thread.
  std::map<std::string, std::map<int, double>> core_loads;
  std::map<std::pair<std::string, std::string>, int> gpu_users;
  for (const DeviceInfo& d : devices) {
    if (!d.bus_id.empty()) ++gpu_users[{d.host, d.bus_id}];
    auto& loads = core_loads[d.host];
    for (const int core : d.cores)
      loads[core] += (d.is_gpu ? 1.0 : d.threads) / static_cast<double>(d.cores.size());
  }

  Found found;
  for (int rank = 0; rank < std::ssize(devices); ++rank) {
    const DeviceInfo& d = devices[rank];
    auto& loads = core_loads[d.host];
    double load = 0;
    for (const int core : d.cores) load += loads[core] / static_cast<double>(d.cores.size());
    if (const int users = d.bus_id.empty() ? 1 : gpu_users[{d.host, d.bus_id}]; users > 1) {
      found.emplace_back(rank, text(users, " ranks share the GPU at ", d.bus_id));
    } else if (load > 1.001) {
      found.emplace_back(rank, text("cores ", cores_text(d.cores), " are shared by ",
                                    std::round(load * 10) / 10, " threads each"));
    }
  }
  return found;
}

Found find_dissenters(const std::vector<std::uint64_t>& digests,
                      std::optional<std::uint64_t> known) {
  std::vector<std::uint64_t> sorted = digests;
  std::sort(sorted.begin(), sorted.end());
  const std::uint64_t expected = known.value_or(sorted[sorted.size() / 2]);
  const bool decided =
      known || 2 * std::count(sorted.begin(), sorted.end(), expected) > std::ssize(sorted);
  Found found;
  for (int rank = 0; rank < std::ssize(digests); ++rank) {
    if (decided && digests[rank] == expected) continue;
    found.emplace_back(rank,
                       "digest " + digest_text(digests[rank]) +
                           (!decided ? ", and no digest has a majority"
                                     : (known ? ", not the known " : ", not the other ranks' ") +
                                           digest_text(expected)));
  }
  return found;
}

Found blame_links(const std::vector<BadMessage>& bad) {
  std::map<int, std::set<int>> receivers;
  std::map<int, std::set<int>> senders;
  for (const auto& [from, to] : bad) {
    receivers[from].insert(to);
    senders[to].insert(from);
  }
  std::map<int, std::string> blamed;
  for (const auto& [from, to] : bad) {
    if (senders[to].size() > receivers[from].size()) {
      blamed.emplace(to, text("messages from ", senders[to].size(), " ranks reach it corrupt"));
    } else {
      blamed.emplace(from,
                     receivers[from].size() > 1
                         ? text("its messages to ", receivers[from].size(), " ranks arrive corrupt")
                         : text("its messages to rank ", to, " arrive corrupt"));
    }
  }
  return {blamed.begin(), blamed.end()};
}

std::vector<int> link_distances(int ranks) {
  std::vector<int> distances;
  for (std::int64_t distance = 1; distance < ranks; distance *= 2)
    distances.push_back(static_cast<int>(distance));
  // One round the other way gives even three ranks two partners each, which blame needs.
  if (ranks > 2 && distances.back() != ranks - 1) distances.push_back(ranks - 1);
  return distances;
}

}  // namespace squall::accept
