#include <accept/detectors.hpp>
#include <accept/documents.hpp>

#include <support/testing.hpp>

#include <numeric>
#include <random>

namespace squall::test {
namespace {

using namespace accept;
using testing::IsEmpty;
using testing::Key;

std::vector<int> slow_among(const std::vector<double>& values) {
  std::vector<Rates> rates;
  rates.reserve(values.size());
  for (const double value : values) rates.push_back({value});
  std::vector<int> ranks(values.size());
  std::iota(ranks.begin(), ranks.end(), 0);
  std::vector<int> slow;
  for (const Outlier& outlier : find_slow(rates, ranks, weather_rate, device_gap))
    slow.push_back(outlier.rank);
  return slow;
}

TEST(Accept, HealthySpreadsRaiseNoAlarmAndAThirdOfTheSpeedDoes) {
  std::mt19937 random(3);
  for (const int ranks : {3, 4, 5, 16, 1000}) {
    for (int trial = 0; trial < 200; ++trial) {
      std::vector<double> rates(ranks);
      for (double& rate : rates)
        rate = 1 - std::uniform_real_distribution(0.0, trial % 2 == 0 ? 0.08 : 0.22)(random);
      ASSERT_THAT(slow_among(rates), IsEmpty());
      rates[trial % ranks] /= 3;
      ASSERT_THAT(slow_among(rates), ElementsAre(trial % ranks));
    }
  }
  EXPECT_THAT(slow_among({1, 0.1}), IsEmpty());  // Two are too few to tell which is odd.
  EXPECT_THAT(slow_among({1, 1, 1, 0.79}), IsEmpty());
  EXPECT_THAT(slow_among({1.3, 1.15, 1, 0.85, 0.65}), IsEmpty());  // The spread explains it.
}

TEST(Accept, JudgesRecordedRates) {
  // Cell steps a second on four cores of one host: a healthy run, and one with --inject slow:0.
  EXPECT_THAT(slow_among({2.201e7, 2.2e7, 2.201e7, 2.16e7}), IsEmpty());
  EXPECT_THAT(slow_among({7.788e6, 2.384e7, 2.381e7, 2.38e7}), ElementsAre(0));
}

DeviceInfo device(const std::string& host, const std::string& bus, std::vector<int> cores,
                  int threads = 1) {
  return {"any", "model", bus, host, std::move(cores), threads, !bus.empty()};
}

TEST(Accept, FindsSharedGpusAndCores) {
  EXPECT_THAT(find_shared({device("a", "1", {0}), device("a", "1", {1}), device("b", "1", {0})}),
              ElementsAre(Key(0), Key(1)));
  EXPECT_THAT(find_shared({device("a", "", {0}), device("a", "", {0}), device("a", "", {1})}),
              ElementsAre(Key(0), Key(1)));
  EXPECT_THAT(find_shared({device("a", "", {0, 1}), device("a", "", {0, 1})}), IsEmpty());
  EXPECT_THAT(find_shared({device("a", "", {0, 1}, 2), device("a", "", {0, 1}, 2)}),
              ElementsAre(Key(0), Key(1)));
}

TEST(Accept, NamesWhoDissentsAndWhoCorrupts) {
  EXPECT_THAT(find_dissenters({7, 7, 8}, {}), ElementsAre(Key(2)));
  EXPECT_THAT(find_dissenters({7, 7, 8}, 8), ElementsAre(Key(0), Key(1)));
  EXPECT_THAT(find_dissenters({7, 8}, {}), ElementsAre(Key(0), Key(1)));
  EXPECT_THAT(blame_links({{2, 3}, {2, 0}, {2, 1}}), ElementsAre(Key(2)));
  EXPECT_THAT(blame_links({{0, 1}, {3, 1}}), ElementsAre(Key(1)));
  EXPECT_THAT(link_distances(4), ElementsAre(1, 2, 3));
  EXPECT_EQ(link_distances(100'000).size(), 18U);
}

TEST(Accept, ComparesAHundredThousandRanks) {
  constexpr int ranks = 100'000;
  Findings findings;
  std::mt19937 random(1);
  for (int rank = 0; rank < ranks; ++rank) {
    findings.devices.push_back(device(text("node", rank / 8), text(rank % 8), {rank % 8}));
    findings.rates.emplace_back().fill(std::normal_distribution(1.0, 0.03)(random) /
                                       (rank == 54321 ? 3 : 1));
  }
  std::vector<std::uint64_t> digests(ranks, 5);
  digests[77] = 6;
  EXPECT_THAT(find_shared(findings.devices), IsEmpty());
  EXPECT_THAT(find_dissenters(digests, {}), ElementsAre(Key(77)));
  for (const auto& [kind, like] : group_by_kind(findings.devices)) {
    for (std::size_t m = 0; m < metric_names.size(); ++m) {
      EXPECT_THAT(find_slow(findings.rates, like, Metric(m), device_gap),
                  ElementsAre(testing::Field(&Outlier::rank, 54321)));
    }
  }
  EXPECT_LT(html_page(findings).size(), 1U << 20);
}

TEST(Accept, TextStaysTextInEveryDocument) {
  Findings findings;
  findings.devices = {device("<b>&", "", {0}), device("good", "", {0})};
  findings.rates = {{1}, {2}};
  findings.conclude("speed", {{0, "\"slow\"\n<script>"}}, Verdict::slow);
  for (const std::string& document : {html_page(findings), junit_xml(findings)}) {
    EXPECT_THAT(document, AllOf(HasSubstr("&#60;script&#62;"), testing::Not(HasSubstr("<b>"))));
  }
  EXPECT_EQ(
      nodecheck_txt(findings),
      "<b>& PERF-FAIL rank 0 speed: \"slow\" <script>\ngood SUCCESS no suspect on this node\n");
  EXPECT_EQ(findings.result().verdict(), Verdict::slow);
}

}  // namespace
}  // namespace squall::test
