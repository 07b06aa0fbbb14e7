#include <accept/judging/answers.hpp>
#include <accept/judging/detectors.hpp>
#include <accept/judging/speed.hpp>
#include <accept/writers/writers.hpp>

#include <support/testing.hpp>

#include <numeric>
#include <random>

namespace squall::test {
namespace {

using namespace accept;
using testing::IsEmpty;
using testing::Key;

std::vector<int> slow_among(const std::vector<double>& values) {
  std::vector<int> ranks(values.size());
  std::iota(ranks.begin(), ranks.end(), 0);
  std::vector<int> slow;
  for (const Outlier& outlier : find_slow(values, ranks, device_gap)) slow.push_back(outlier.rank);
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

TEST(Accept, ComparesSpeedOnlyAmongLikeDevicesAndByTheBestRun) {
  // The last three ranks have twice the threads, and so are of another kind.
  std::vector<DeviceInfo> devices(6, device("a", "", {0}));
  for (int rank = 3; rank < 6; ++rank) devices[rank].threads = 2;
  Rates best;
  keep_best(best, {{"rate", {1, 0.2, 1, 9, 9, 3}}});
  EXPECT_THAT(slow_beside_peers(devices, best, device_gap), ElementsAre(Key(1), Key(5)));
  keep_best(best, {{"rate", {0.2, 1, 1, 9, 9, 2}}});
  EXPECT_THAT(slow_beside_peers(devices, best, device_gap),
              ElementsAre(testing::Pair(5, "rate is 33% of the median")));
  EXPECT_EQ(lack_of_peers(devices), "");
  devices.pop_back();
  EXPECT_THAT(lack_of_peers(devices), HasSubstr("2 of 5 ranks"));
}

TEST(Accept, ABaselineIsTheMedianAndAllowsThirtyPerCent) {
  Findings findings;
  findings.devices.assign(3, device("a", "", {0}));
  findings.device_rates = {{"rate", {500, 100, 90}}};
  EXPECT_THAT(
      slow_beside_baseline(findings.devices, {{"rate", {71, 69, NAN}}}, baseline_of(findings)),
      ElementsAre(testing::Pair(1, "rate is 69% of the baseline"), Key(2)));
}

TEST(Accept, AnAnswerIsWrongByItsDigestItsOwnChecksOrItsRepeat) {
  const std::vector<Measurement> first{
      {1, 7, true}, {1, 8, true}, {1, 7, false}, {1, 7, true}, {1, 7, true}};
  std::vector<Measurement> second = first;
  second[3].digest = 9;
  WrongAnswers wrong;
  wrong.judge("work", first, 7);
  wrong.judge_repeat("work", second, first);
  EXPECT_THAT(wrong.found(), ElementsAre(Key(1), testing::Pair(2, HasSubstr("its own checks")),
                                         testing::Pair(3, HasSubstr("repeated"))));
}

TEST(Accept, ComparesAHundredThousandRanks) {
  constexpr int ranks = 100'000;
  Findings findings;
  findings.device_rates = {{"first", {}}, {"second", {}}};
  std::mt19937 random(1);
  for (int rank = 0; rank < ranks; ++rank) {
    findings.devices.push_back(device(text("node", rank / 8), text(rank % 8), {rank % 8}));
    for (Rate& rate : findings.device_rates)
      rate.by_rank.push_back(std::normal_distribution(1.0, 0.03)(random) / (rank == 54321 ? 3 : 1));
  }
  std::vector<std::uint64_t> digests(ranks, 5);
  digests[77] = 6;
  EXPECT_THAT(find_shared(findings.devices), IsEmpty());
  EXPECT_THAT(find_dissenters(digests, {}), ElementsAre(Key(77)));
  EXPECT_THAT(slow_beside_peers(findings.devices, findings.device_rates, device_gap),
              ElementsAre(Key(54321)));
  EXPECT_LT(html_page(findings).size(), 1U << 20);
}

TEST(Accept, DocumentsKeepWrongSlowAndSkippedApart) {
  Findings findings;
  findings.devices = {device("a", "", {0}), device("a", "", {1})};
  findings.add_check("answers", {{0, "wrong"}});
  findings.add_check("speed", {{1, "slow"}}, Verdict::slow);
  findings.skip_check("links", "why");
  EXPECT_THAT(nodecheck_txt(findings), testing::StartsWith("a INCORRECT "));
  EXPECT_THAT(junit_xml(findings),
              AllOf(HasSubstr(R"(tests="3" failures="2" errors="0" skipped="1")"),
                    HasSubstr(R"(name="links"><skipped message="why"/>)")));
}

TEST(Accept, TextStaysTextInEveryDocument) {
  Findings findings;
  findings.devices = {device("<b>&", "", {0}), device("good", "", {0})};
  findings.device_rates = {{"rate", {1, 2}}};
  findings.add_check("speed", {{0, "\"slow\"\n<script>"}}, Verdict::slow);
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
