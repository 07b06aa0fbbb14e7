#pragma once

// Which ranks exchange messages, and how a bad endpoint is told from a bad pair.

#include <accept/judging/floors.hpp>
#include <accept/judging/speed.hpp>

#include <set>

namespace squall::accept {

/// The rounds in which a group of ranks meet in pairs. Up to nine ranks, every pair meets.
int pairing_rounds(int ranks);

/// The partner of `rank` in one of those rounds, or the rank itself if it sits the round out.
int partner_in_round(int rank, int ranks, int round);

/// Cuts the hosts, in the order of their ranks, into two halves. Gives each rank the one that has
/// the same place in the other half, or -1 if there is none.
std::vector<int> partners_across_cut(const std::vector<DeviceInfo>& devices);

/// Gives each rank a different one. It is on another host, unless one host has most of the ranks.
std::vector<int> ranks_on_other_hosts(const std::vector<DeviceInfo>& devices);

/// Two ranks, the lower first.
using RankPair = std::pair<int, int>;

inline RankPair ordered(int a, int b) { return {std::min(a, b), std::max(a, b)}; }

/// What one rank saw of the messages from its partner.
struct Arrival {
  int from;
  int to;
  bool between_hosts;
  RankPair places;  ///< of the lower and the higher rank, each among the ranks of its host
  double bytes_per_second;
  double exchanges_per_second;
  bool corrupt;
  bool over_tcp = false;

  static auto members(auto& self) {
    return std::tie(self.from, self.to, self.between_hosts, self.places, self.bytes_per_second,
                    self.exchanges_per_second, self.corrupt, self.over_tcp);
  }
};

struct Link {
  bool between_hosts = false;
  RankPair places;
  double bytes_per_second = 0;
  double exchanges_per_second = 0;
};
using Links = std::map<RankPair, Link>;

/// Adds one try of some links. A try is as fast as its slower direction, and the best try counts.
void keep_best(Links& links, const std::vector<Arrival>& arrivals);

struct LinkJudgement {
  Blame blame;
  std::set<RankPair> slow_pairs;  ///< all that speak against anybody, to be tried again
  Rows thresholds;
};

/// A rank is a slow endpoint if even its best link is slow. A slow link between two sound endpoints
/// is a slow pair, for which neither is blamed. Links within a host and between hosts are judged
/// apart, and where there are enough of them, only beside those at the same places in other hosts.
LinkJudgement judge_link_speed(const Links& links, const std::vector<DeviceInfo>& devices,
                               const Floors& floors);

/// Blames the fewest ranks that explain the corrupt messages, and senders before receivers. If two
/// ranks fail only with each other, although both have other partners, they are a bad pair.
Blame blame_corruption(const std::vector<Arrival>& arrivals,
                       const std::vector<DeviceInfo>& devices);

/// NCCL falls back to TCP without a word, on all ranks alike, so no peer shows it. That is a fault
/// within a host, and between hosts that have `rdma`. Otherwise it is only named, in the text.
std::pair<Blame, std::string> judge_tcp(const std::vector<Arrival>& arrivals, bool rdma);

/// For the corrupt messages of an all-to-all, each given as its sender and its receiver. They may
/// have passed through other ranks, so a rank is blamed only if it alone is at one end of them all.
Blame blame_common_end(const std::vector<std::pair<int, int>>& corrupt);

}  // namespace squall::accept
