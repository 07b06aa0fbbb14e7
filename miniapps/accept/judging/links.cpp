#include <accept/judging/links.hpp>

#include <accept/contract/quantities.hpp>

#include <squall/runtime/error.hpp>

#include <fmt/format.h>
#include <numeric>

namespace squall::accept {
namespace {

/// An endpoint or a pair, with its speed.
struct Member {
  RankPair ranks;  // an endpoint's rank twice
  std::string kind;
  RankPair places;
  double rate;
};

struct Comparison {
  std::string quantity;
  std::string subject;
  double floor;
  double floor_for_unlike_places;
  bool fixed;
};

/// The members that are slow, each with its share of the median.
std::map<RankPair, double> slow_members(const std::vector<Member>& members, const Comparison& how,
                                        Rows& thresholds) {
  std::map<std::string, std::vector<const Member*>> by_kind;
  std::map<std::pair<std::string, RankPair>, std::vector<const Member*>> by_place;
  for (const Member& member : members) {
    by_kind[member.kind].push_back(&member);
    by_place[{member.kind, member.places}].push_back(&member);
  }
  const auto standard_of = [&](const std::vector<const Member*>& peers, const std::string& group,
                               double floor) {
    std::vector<double> rates;
    rates.reserve(peers.size());
    for (const Member* const peer : peers) rates.push_back(peer->rate);
    const Standard standard(rates, floor, how.fixed);
    thresholds.push_back(standard.row("link_speed", how.quantity, text(how.subject, ", ", group)));
    return standard;
  };

  std::map<RankPair, double> slow;
  std::map<std::string, Standard> general;
  for (const auto& [key, alike] : by_place) {
    const auto& [kind, places] = key;
    if (by_kind[kind].size() < least_peers) continue;
    const bool enough = alike.size() >= least_peers;
    if (!enough && !general.contains(kind))
      general.emplace(kind, standard_of(by_kind[kind], kind, how.floor_for_unlike_places));
    const Standard standard =
        enough ? standard_of(alike, text(kind, ", places ", places.first, " and ", places.second),
                             how.floor)
               : general.at(kind);
    for (const Member* const member : alike) {
      if (standard.is_slow(member->rate)) slow[member->ranks] = member->rate / standard.median;
    }
  }
  return slow;
}

/// Each rank that has several partners, with the rate of its best link.
std::vector<Member> endpoints_of(const Links& links, double Link::* rate,
                                 const std::vector<DeviceInfo>& devices) {
  std::map<int, std::pair<Member, int>> ends;
  for (const auto& [pair, link] : links) {
    for (const auto& [rank, place] :
         {RankPair{pair.first, link.places.first}, RankPair{pair.second, link.places.second}}) {
      auto& [end, partners] = ends[rank];
      if (partners++ == 0) end = {{rank, rank}, kind_of(devices[rank]), {place, place}, 0};
      end.rate = std::max(end.rate, link.*rate);
    }
  }
  std::vector<Member> members;
  for (const auto& [rank, end] : ends) {
    if (end.second > 1) members.push_back(end.first);
  }
  return members;
}

Doubt bad_pair(RankPair pair, const std::vector<DeviceInfo>& devices, const std::string& what) {
  const auto [a, b] = pair;
  return {text("the pair of rank ", a, " on ", devices[a].host, " and rank ", b, " on ",
               devices[b].host, ' ', what),
          {a, b}};
}

void judge_one_class(const Links& links, bool between_hosts, const std::vector<DeviceInfo>& devices,
                     const Floors& floors, LinkJudgement& judgement) {
  const std::string where = between_hosts ? "between hosts" : "within a host";
  std::map<int, std::string> slow_ends;
  const auto judge_ends = [&](const char* quantity, double Link::* rate, double floor, bool fixed) {
    const Comparison how{quantity, "an endpoint " + where, floor, floor, fixed};
    for (const auto& [end, share] :
         slow_members(endpoints_of(links, rate, devices), how, judgement.thresholds)) {
      slow_ends.emplace(end.first, fmt::format("its best link {} has {:.0f}% of the median's {}",
                                               where, 100 * share, words_of(quantity)));
    }
  };
  judge_ends("bandwidth", &Link::bytes_per_second, floors.link, floors.link_given);
  judge_ends("exchanges_per_second", &Link::exchanges_per_second, floors.unlike, false);
  Found& suspects = judgement.blame.suspects;
  suspects.insert(suspects.end(), slow_ends.begin(), slow_ends.end());

  std::vector<Member> pairs;
  for (const auto& [pair, link] : links) {
    if (slow_ends.contains(pair.first) || slow_ends.contains(pair.second)) {
      judgement.slow_pairs.insert(pair);
    } else {
      const std::string a = kind_of(devices[pair.first]);
      const std::string b = kind_of(devices[pair.second]);
      pairs.push_back({pair, a == b ? a : text(std::min(a, b), " with ", std::max(a, b)),
                       link.places, link.bytes_per_second});
    }
  }
  // The devices of one host are often joined by links of several speeds.
  const Comparison how{"bandwidth", "a pair " + where, floors.link,
                       between_hosts || floors.link_given ? floors.link : floors.unlike,
                       floors.link_given};
  for (const auto& [pair, share] : slow_members(pairs, how, judgement.thresholds)) {
    judgement.slow_pairs.insert(pair);
    judgement.blame.doubts.push_back(
        bad_pair(pair, devices, fmt::format("has {:.0f}% of the median bandwidth", 100 * share)));
  }
}

}  // namespace

int pairing_rounds(int ranks) { return ranks < 2 ? 0 : std::min((ranks - 1) | 1, 9); }

int partner_in_round(int rank, int ranks, int round) {
  // As in a tournament: an odd number of ranks stand in a circle, and two meet if their numbers add
  // up to that of the round. The one who is left over meets the last rank, if that is outside.
  const std::int64_t circle = (ranks - 1) | 1;
  const std::int64_t left_over = round * circle / pairing_rounds(ranks);
  if (rank == circle) return static_cast<int>(left_over);
  if (rank == left_over) return circle < ranks ? ranks - 1 : rank;
  return static_cast<int>((2 * left_over + circle - rank) % circle);
}

std::vector<int> partners_across_cut(const std::vector<DeviceInfo>& devices) {
  std::map<std::string, std::size_t> places;
  std::vector<std::vector<int>> hosts;
  for (int rank = 0; rank < std::ssize(devices); ++rank) {
    const auto [place, is_new] = places.emplace(devices[rank].host, hosts.size());
    if (is_new) hosts.emplace_back();
    hosts[place->second].push_back(rank);
  }
  std::vector<int> partners(devices.size(), -1);
  for (std::size_t host = 0; host < hosts.size() / 2; ++host) {
    const std::vector<int>& near = hosts[host];
    const std::vector<int>& far = hosts[host + (hosts.size() + 1) / 2];
    for (std::size_t n = 0; n < std::min(near.size(), far.size()); ++n) {
      partners[near[n]] = far[n];
      partners[far[n]] = near[n];
    }
  }
  return partners;
}

std::vector<int> ranks_on_other_hosts(const std::vector<DeviceInfo>& devices) {
  std::vector<int> by_host(devices.size());
  std::iota(by_host.begin(), by_host.end(), 0);
  std::ranges::stable_sort(by_host, {}, [&](int rank) { return devices[rank].host; });
  std::vector<int> others(devices.size());
  for (std::size_t n = 0; n < others.size(); ++n)
    others[by_host[n]] = by_host[(n + others.size() / 2) % others.size()];
  return others;
}

void keep_best(Links& links, const std::vector<Arrival>& arrivals) {
  Links latest;
  for (const Arrival& a : arrivals) {
    const Link seen{a.between_hosts, a.places, a.bytes_per_second, a.exchanges_per_second};
    Link& link = latest.emplace(ordered(a.from, a.to), seen).first->second;
    link.bytes_per_second = std::min(link.bytes_per_second, seen.bytes_per_second);
    link.exchanges_per_second = std::min(link.exchanges_per_second, seen.exchanges_per_second);
  }
  for (const auto& [pair, seen] : latest) {
    Link& best = links.emplace(pair, seen).first->second;
    best.bytes_per_second = std::max(best.bytes_per_second, seen.bytes_per_second);
    best.exchanges_per_second = std::max(best.exchanges_per_second, seen.exchanges_per_second);
  }
}

LinkJudgement judge_link_speed(const Links& links, const std::vector<DeviceInfo>& devices,
                               const Floors& floors) {
  LinkJudgement judgement;
  for (const bool between_hosts : {false, true}) {
    Links some = links;
    std::erase_if(some,
                  [&](const auto& link) { return link.second.between_hosts != between_hosts; });
    judge_one_class(some, between_hosts, devices, floors, judgement);
  }
  return judgement;
}

Blame blame_corruption(const std::vector<Arrival>& arrivals,
                       const std::vector<DeviceInfo>& devices) {
  std::map<int, std::set<int>> partners;
  std::map<int, std::set<int>> receivers;
  std::map<int, std::set<int>> senders;
  for (const Arrival& a : arrivals) {
    partners[a.to].insert(a.from);
    if (!a.corrupt) continue;
    receivers[a.from].insert(a.to);
    senders[a.to].insert(a.from);
  }
  std::map<int, std::string> blamed;
  std::set<RankPair> unexplained;
  for (const Arrival& a : arrivals) {
    if (!a.corrupt) continue;
    const std::size_t from_many = senders[a.to].size();
    const std::size_t to_many = receivers[a.from].size();
    if (from_many > to_many) {
      blamed.emplace(a.to, text("messages from ", from_many, " ranks reach it corrupt"));
    } else if (to_many > 1) {
      blamed.emplace(a.from, text("its messages to ", to_many, " ranks arrive corrupt"));
    } else if (partners[a.from].size() <= 1) {
      blamed.emplace(a.from, text("its messages to rank ", a.to, " arrive corrupt"));
    } else {
      unexplained.insert(ordered(a.from, a.to));
    }
  }
  Blame blame{{blamed.begin(), blamed.end()}};
  for (const RankPair& pair : unexplained) {
    if (!blamed.contains(pair.first) && !blamed.contains(pair.second))
      blame.doubts.push_back(bad_pair(pair, devices, "has corrupted a message"));
  }
  return blame;
}

std::pair<Blame, std::string> judge_tcp(const std::vector<Arrival>& arrivals, bool rdma) {
  Blame blame;
  std::string caveat;
  for (const bool between_hosts : {false, true}) {
    std::set<int> ranks;
    for (const Arrival& each : arrivals) {
      if (each.over_tcp && each.between_hosts == between_hosts) ranks.insert({each.from, each.to});
    }
    if (ranks.empty()) continue;
    const std::string what =
        text("NCCL has fallen back to TCP ", between_hosts ? "between hosts" : "within a host",
             ", for ", ranks.size(), " ranks");
    if (between_hosts && !rdma) {
      caveat = what + ", and no host has an adapter for RDMA";
    } else {
      blame.doubts.push_back({what + "; NCCL_DEBUG=INFO says why", {ranks.begin(), ranks.end()}});
    }
  }
  return {blame, blame.empty() ? caveat : ""};
}

Blame blame_common_end(const std::vector<std::pair<int, int>>& corrupt) {
  const auto is_in_all = [&](int rank) {
    return std::all_of(corrupt.begin(), corrupt.end(),
                       [&](const auto& ends) { return ends.first == rank || ends.second == rank; });
  };
  const auto [from, to] = corrupt[0];
  const std::string reason =
      text("an all-to-all has corrupted the data from rank ", from, " to rank ", to);
  std::set<int> common{from, to};
  std::erase_if(common, [&](int rank) { return !is_in_all(rank); });
  if (common.size() != 1) return {.doubts = {{reason}}};
  return {.suspects = {{*common.begin(), reason}}};
}

}  // namespace squall::accept
