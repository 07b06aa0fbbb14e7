#include <accept/fleets.hpp>
#include <accept/judging/floors.hpp>
#include <accept/judging/speed.hpp>

#include <cstdio>
#include <numeric>
#include <random>

namespace squall::test {
namespace {

constexpr double usual_floor = choose_floors({}, {}, false, false).device;

/// Runs a trial as the screening does, and returns the slow ranks.
std::vector<int> slow_in_trial(int ranks, const std::function<double(int rank, int run)>& rate,
                               double floor = usual_floor) {
  std::vector<int> all(ranks);
  std::iota(all.begin(), all.end(), 0);
  SpeedTrial trial({{"kind", all}}, floor);
  std::vector<double> rates(ranks);
  while (trial.runs() < 2 || trial.wants_another_run()) {
    for (int rank = 0; rank < ranks; ++rank) rates[rank] = rate(rank, trial.runs());
    trial.add_run(rates);
  }
  std::vector<int> slow;
  for (const Outlier& outlier : trial.slow()) slow.push_back(outlier.rank);
  return slow;
}

std::vector<int> slow_if_steady(const std::vector<double>& rates, double floor = usual_floor) {
  return slow_in_trial(
      static_cast<int>(rates.size()), [&](int rank, int) { return rates[rank]; }, floor);
}

TEST(Accept, TheGapIsTheFloorOrWhatTheSpreadExplains) {
  EXPECT_THAT(slow_if_steady({1, 0.9, 1}), ElementsAre(1));
  EXPECT_THAT(slow_if_steady({1, 0.95, 1}), IsEmpty());
  EXPECT_THAT(slow_if_steady({1, 0.95, 1}, choose_floors(3, {}, false, false).device),
              ElementsAre(1));
  EXPECT_THAT(slow_if_steady({1, 0.9, 1}, choose_floors({}, {}, false, true).device), IsEmpty());
  EXPECT_THAT(slow_if_steady({1, 0.1}), IsEmpty());  // Two are too few to tell which is odd.
  EXPECT_THAT(slow_if_steady({1.1, 1.05, 1, 0.95, 0.88}), IsEmpty());
  EXPECT_THAT(slow_if_steady({1.6, 1.3, 1, 0.7, 0.5}), ElementsAre(4));  // Nothing excuses half.
  EXPECT_THAT(slow_if_steady({1, 1, 1, 3}), IsEmpty());
}

TEST(Accept, CoresThatShareMemoryMayCopyAtUnequalRatesButGpusMayNot) {
  const auto floor = [](bool gpu) { return choose_floors({}, {}, gpu, false).device_memory; };
  EXPECT_THAT(slow_if_steady({1, 0.9, 1}, floor(false)), IsEmpty());
  EXPECT_THAT(slow_if_steady({1, 0.7, 1}, floor(false)), ElementsAre(1));
  EXPECT_THAT(slow_if_steady({1, 0.9, 1}, floor(true)), ElementsAre(1));
}

TEST(Accept, OnlyAShortfallThatRepeatsIsSlow) {
  const auto disturbed_in = [](int first, int end) {
    return slow_in_trial(
        4, [=](int rank, int run) { return rank == 2 && run >= first && run < end ? 0.5 : 1; });
  };
  EXPECT_THAT(disturbed_in(0, 7), IsEmpty());
  EXPECT_THAT(disturbed_in(1, 99), IsEmpty());
  EXPECT_THAT(disturbed_in(0, 99), ElementsAre(2));
}

TEST(Accept, ComparesSpeedOnlyAmongLikeDevices) {
  // The last three ranks have twice the threads, and so are of another kind.
  std::vector<DeviceInfo> devices(6, device("a", "", {0}));
  for (int rank = 3; rank < 6; ++rank) devices[rank].threads = 2;
  SpeedTrial trial(group_by_kind(devices), usual_floor);
  while (trial.runs() < SpeedTrial::runs_to_accuse) {
    EXPECT_THAT(trial.slow(), IsEmpty());
    trial.add_run({1, 1, 1, 9, 9, 3});
  }
  Shortfalls slow;
  Rows thresholds;
  slow.add(trial, "speed", "rate", thresholds);
  EXPECT_THAT(slow.blame().suspects, ElementsAre(Pair(5, "rate is 33% of the median")));
  ASSERT_EQ(thresholds.size(), 2U);
  EXPECT_THAT(thresholds[1], testing::Contains(Pair("limit", Value((1 - usual_floor) * 9))));
  EXPECT_EQ(lack_of_peers(group_by_kind(devices)), "");
  devices.pop_back();
  EXPECT_THAT(lack_of_peers(group_by_kind(devices)), HasSubstr("2 of 5 ranks"));
}

TEST(Accept, AToleranceThatWasGivenIsNeverRaised) {
  for (const bool gpu : {false, true}) {
    const Floors f = choose_floors(4, 10, gpu, false);
    EXPECT_THAT(
        (std::array{f.device, f.capped, f.memory, f.device_memory, f.baseline, f.host_latency}),
        testing::Each(0.04));
    EXPECT_EQ(f.link, 0.1);
  }
  const std::vector<double> scattered{0.8, 0.9, 1, 1.1, 1.2};
  EXPECT_FALSE(Standard(scattered, 0.04).is_slow(0.9));
  EXPECT_TRUE(Standard(scattered, 0.04, /*fixed=*/true).is_slow(0.9));
}

TEST(Accept, HostLatencyIsNotJudgedOnSharedCores) {
  const auto is_slow = [](bool crowded) {
    return Standard({1, 1, 1}, choose_floors({}, {}, false, crowded).host_latency).is_slow(0.2);
  };
  EXPECT_TRUE(is_slow(false));
  EXPECT_FALSE(is_slow(true));
}

struct FleetRates {
  double found;         // the share of fleets in which a rank that is 10% slow is named
  double false_alarms;  // the share of healthy fleets in which any rank is named
};

/// Each run of each rank is off by `noise`, and each device by `spread` in all its runs.
FleetRates try_fleets(int ranks, double noise, double spread, int fleets) {
  std::mt19937 random(ranks);
  std::normal_distribution<double> normal;
  int found = 0;
  int alarms = 0;
  for (int fleet = 0; fleet < fleets; ++fleet) {
    std::vector<double> own(ranks);
    for (double& rate : own) rate = 1 + spread * normal(random);
    const auto rate = [&](int rank, int) { return own[rank] * (1 + noise * normal(random)); };
    alarms += slow_in_trial(ranks, rate).empty() ? 0 : 1;
    own[fleet % ranks] = 0.9;
    const std::vector<int> slow = slow_in_trial(ranks, rate);
    found += std::count(slow.begin(), slow.end(), fleet % ranks) > 0 ? 1 : 0;
  }
  return {static_cast<double>(found) / fleets, static_cast<double>(alarms) / fleets};
}

// With SQUALL_FULL_SIZE=1 this prints the rates that docs/performance.md gives.
TEST(AcceptFleets, ATenthIsFoundAndHealthyFleetsPass) {
  const char* const size = std::getenv("SQUALL_FULL_SIZE");
  const bool full = size != nullptr && size == std::string_view("1");
  for (const auto& [noise, spread] :
       {std::pair{0.01, 0.0}, {0.02, 0.0}, {0.03, 0.0}, {0.02, 0.01}, {0.01, 0.02}, {0.01, 0.03}}) {
    for (const int ranks : {3, 4, 16, 128, 1000, 75'000}) {
      const int fleets =
          full ? std::clamp(1'000'000 / ranks, 50, 2000) : std::clamp(3000 / ranks, 1, 200);
      if (!full && (spread > 0.01 || (ranks > 1000 && noise < 0.03))) continue;
      const FleetRates rates = try_fleets(ranks, noise, spread, fleets);
      std::printf(
          "noise %.0f%%, spread %.0f%%, %5d ranks, %4d fleets: %5.1f%% found, %4.1f%% false\n",
          100 * noise, 100 * spread, ranks, fleets, 100 * rates.found, 100 * rates.false_alarms);
      if (spread > 0.01) continue;  // A tenth is then within the reach of healthy devices.
      EXPECT_GE(rates.found, 0.9);
      EXPECT_LE(rates.false_alarms, 0.02);
    }
  }
}

}  // namespace
}  // namespace squall::test
