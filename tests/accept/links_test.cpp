#include <accept/fleets.hpp>
#include <accept/judging/links.hpp>

#include <squall/app/report/machine.hpp>

#include <random>

namespace squall::test {
namespace {

TEST(Accept, PartnersAreMutualAndNewInEachRound) {
  for (const int ranks : {1, 2, 3, 4, 5, 8, 9, 10, 11, 64, 1001}) {
    for (int rank = 0; rank < ranks; ++rank) {
      std::set<int> met;
      for (int round = 0; round < pairing_rounds(ranks); ++round) {
        const int partner = partner_in_round(rank, ranks, round);
        ASSERT_TRUE(partner >= 0 && partner < ranks);
        ASSERT_EQ(partner_in_round(partner, ranks, round), rank);
        if (partner != rank) met.insert(partner);
      }
      ASSERT_GE(std::ssize(met), std::min(ranks - 1, 8)) << rank << " of " << ranks;
    }
  }
}

/// What the links phase would gather from hosts whose messages have these speeds.
std::vector<Arrival> arrivals_of(int hosts, int each,
                                 const std::function<double(int, int)>& speed) {
  std::vector<Arrival> arrivals;
  for (int rank = 0; rank < hosts * each; ++rank) {
    const int host = rank / each;
    const int place = rank % each;
    const auto add = [&](int from) {
      const bool between = from / each != host;
      if (from == rank) return;
      arrivals.push_back({from, rank, between, ordered(place, from % each),
                          (between ? 1 : 10) * speed(from, rank), 1, false});
    };
    for (int round = 0; round < pairing_rounds(each); ++round)
      add(host * each + partner_in_round(place, each, round));
    for (int round = 0; round < pairing_rounds(hosts); ++round)
      add(partner_in_round(host, hosts, round) * each + place);
  }
  return arrivals;
}

std::string slow_links(int hosts, int each, const std::function<double(int, int)>& speed) {
  std::mt19937 random(hosts);
  const auto noisy = [&](int from, int to) {
    return speed(from, to) * std::normal_distribution(1.0, 0.03)(random);
  };
  Links links;
  keep_best(links, arrivals_of(hosts, each, noisy));
  return who(
      judge_link_speed(links, fleet_of(hosts, each), choose_floors({}, {}, true, false)).blame);
}

TEST(Accept, TellsAnEndpointAtHalfSpeedFromAPair) {
  for (const int hosts : {3, 4, 7, 200}) {
    SCOPED_TRACE(hosts);
    EXPECT_EQ(slow_links(hosts, 1, [](int, int) { return 1; }), "");
    // Only what rank 2 sends is slow.
    EXPECT_EQ(slow_links(hosts, 1, [](int from, int) { return from == 2 ? 0.5 : 1; }), "2");
    const int other = partner_in_round(2, hosts, 0);
    EXPECT_EQ(
        slow_links(hosts, 1, [&](int from, int to) { return from == 2 && to == other ? 0.5 : 1; }),
        text('?', std::min(2, other), '-', std::max(2, other)));
  }
  EXPECT_EQ(slow_links(2, 1, [](int, int) { return 0.01; }), "");
}

TEST(Accept, JudgesLinksWithinAHostApartFromThoseBetweenHosts) {
  EXPECT_EQ(slow_links(4, 4, [](int, int) { return 1; }), "");
  // The one adapter of the host with ranks 4 to 7.
  EXPECT_EQ(slow_links(4, 4, [](int a, int b) { return (a / 4 == 1) != (b / 4 == 1) ? 0.5 : 1; }),
            "4 5 6 7");
  // Two hosts cannot show which end is slow.
  EXPECT_EQ(
      slow_links(2, 4, [](int a, int b) { return ordered(a, b) == RankPair{1, 5} ? 0.5 : 1; }),
      "?1-5");
  // In every host, neighbouring devices have a link of three times the speed.
  const auto twins = [](int a, int b) { return a / 2 == b / 2 ? 3.0 : 1.0; };
  for (const int hosts : {1, 4}) EXPECT_EQ(slow_links(hosts, 4, twins), "");
  EXPECT_EQ(slow_links(4, 4,
                       [&](int a, int b) {
                         return twins(a, b) / (ordered(a, b) == RankPair{8, 10} ? 2 : 1);
                       }),
            "?8-10");
}

TEST(Accept, ALinkIsAsFastAsItsBestTry) {
  Links links;
  keep_best(links, arrivals_of(4, 1, [](int from, int) { return from == 2 ? 0.5 : 1; }));
  const Floors floors = choose_floors({}, {}, true, false);
  EXPECT_THAT(judge_link_speed(links, fleet_of(4, 1), floors).slow_pairs,
              ElementsAre(Pair(0, 2), Pair(1, 2), Pair(2, 3)));
  keep_best(links, arrivals_of(4, 1, [](int, int) { return 1; }));
  EXPECT_EQ(who(judge_link_speed(links, fleet_of(4, 1), floors).blame), "");
}

TEST(Accept, TellsWhoCorruptsMessages) {
  const auto blamed = [](int ranks, const std::function<bool(int, int)>& corrupt) {
    std::vector<Arrival> arrivals = arrivals_of(ranks, 1, [](int, int) { return 1; });
    for (Arrival& arrival : arrivals) arrival.corrupt = corrupt(arrival.from, arrival.to);
    return who(blame_corruption(arrivals, fleet_of(ranks, 1)));
  };
  for (const int ranks : {2, 3, 4, 50})
    EXPECT_EQ(blamed(ranks, [](int from, int) { return from == 1; }), "1");
  EXPECT_EQ(blamed(4, [](int, int to) { return to == 1; }), "1");
  EXPECT_EQ(blamed(4, [](int from, int to) { return from == 1 || to == 1; }), "1");
  EXPECT_EQ(blamed(4, [](int from, int to) { return from == 1 && to == 3; }), "?1-3");

  EXPECT_EQ(who(blame_common_end({{2, 0}, {2, 1}, {3, 2}})), "2");
  EXPECT_EQ(who(blame_common_end({{2, 0}})), "?");
  EXPECT_EQ(who(blame_common_end({{2, 0}, {1, 3}})), "?");
}

TEST(Accept, AFallBackToTcpIsAFaultWhereThereIsABetterWay) {
  const auto judged = [](bool between_hosts, bool over_tcp, bool rdma) {
    const auto [blame, caveat] =
        judge_tcp({{0, 1, between_hosts, {}, 1, 1, false, over_tcp}}, rdma);
    return who(blame) + (caveat.empty() ? "" : "named");
  };
  EXPECT_EQ(judged(true, false, true), "");
  EXPECT_EQ(judged(true, true, true), "?0-1");
  EXPECT_EQ(judged(true, true, false), "named");
  EXPECT_EQ(judged(false, true, false), "?0-1");
}

TEST(Accept, EachBlockOfStorageIsReadOnAnotherHostHoweverTheRanksArePlaced) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 100; ++trial) {
    std::vector<DeviceInfo> devices = fleet_of(2 + trial % 7, 1 + trial % 5);
    std::ranges::shuffle(devices, random);
    const std::vector<int> others = ranks_on_other_hosts(devices);
    EXPECT_EQ(std::set(others.begin(), others.end()).size(), devices.size());
    for (std::size_t rank = 0; rank < devices.size(); ++rank)
      EXPECT_NE(devices[others[rank]].host, devices[rank].host);
  }
}

TEST(Accept, NodesWithOneHostNameAreToldApart) {
  const auto hosts = [](const std::vector<std::string>& names, const std::vector<int>& firsts) {
    std::vector<DeviceInfo> devices = fleet_of(1, 3);
    tell_hosts_apart(devices, names, firsts);
    return text(devices[0].host, ' ', devices[1].host, ' ', devices[2].host);
  };
  EXPECT_EQ(hosts({"a", "a", "a"}, {0, 0, 0}), "node0 node0 node0");
  EXPECT_EQ(hosts({"a", "a", "b"}, {0, 0, 2}), "a a b");
  EXPECT_EQ(hosts({"a", "a", "a"}, {0, 0, 2}), "node0.rank0 node0.rank0 node0.rank2");
  EXPECT_EQ(hosts({"", "", ""}, {0, 1, 0}), "node0.rank0 node0.rank1 node0.rank0");
}

}  // namespace
}  // namespace squall::test
