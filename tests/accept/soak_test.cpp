#include <accept/fleets.hpp>
#include <accept/judging/soak.hpp>

namespace squall::test {
namespace {

/// Sixty rounds of ten seconds on four ranks. Returns those with a lasting dip.
std::string lasting_dips(const std::function<double(int rank, int round)>& rate,
                         Findings& findings) {
  findings = {};
  findings.devices = fleet_of(4, 1);
  SoakLog log({"burn"}, 0);
  std::vector<Series> series(4);
  for (int number = 0; number < 60; ++number) {
    Round round{10.0 * number, 10.0 * number + 10, 0, true, {}};
    for (int rank = 0; rank < 4; ++rank) {
      series[rank].push_back(rate(rank, number));
      round.by_rank.push_back({{{series[rank].back(), 7, 3}}});
    }
    log.add(round, findings);
  }
  std::vector<std::vector<Dip>> dips;
  dips.reserve(series.size());
  for (const Series& own : series) dips.push_back(find_dips(own, 0.1));
  return who(log.judge_dips(dips, 0.1, findings));
}

TEST(Accept, ADipInMidSoakIsReportedAndBlamedIfItLastsAndIsTheRanksOwn) {
  Findings findings;
  const auto dip = [&](int ranks, int first, int end) {
    return lasting_dips(
        [=](int rank, int round) {
          return rank < ranks && round >= first && round < end ? 0.7 : 1;
        },
        findings);
  };
  EXPECT_EQ(dip(0, 0, 0), "");
  EXPECT_THAT(findings.dips, IsEmpty());
  EXPECT_EQ(dip(1, 30, 34), "0");
  ASSERT_EQ(findings.dips.size(), 1U);
  EXPECT_THAT(findings.dips[0],
              testing::IsSupersetOf({Pair("start", Value(300.0)), Pair("end", Value(340.0))}));
  ASSERT_EQ(findings.soak.size(), 60U);
  EXPECT_THAT(findings.soak[31], testing::IsSupersetOf({Pair("burn_least", Value(0.7)),
                                                        Pair("burn_median", Value(1.0))}));
  EXPECT_EQ(dip(1, 10, 60), "0");
  EXPECT_EQ(dip(1, 30, 32), "");
  EXPECT_EQ(findings.dips.size(), 1U);
  EXPECT_EQ(dip(4, 30, 40), "");  // All slow down together, as when the room gets warm.
  EXPECT_EQ(findings.dips.size(), 4U);
}

TEST(Accept, OneWrongRepeatNamesItsRankEvenAmongTwo) {
  Findings findings;
  findings.devices = fleet_of(2, 1);
  SoakLog log({"burn"}, 0);
  // Rank 1's first result was the wrong one, which shows only when it repeats the data.
  log.add({0, 1, 0, false, {{{{1, 7, 1}}}, {{{1, 8, 1}}}}}, findings);
  EXPECT_EQ(findings.verdict(), Verdict::pass);
  log.add({1, 2, 0, true, {{{{1, 7, 1}}}, {{{1, 8, 1, 1}}}}}, findings);
  EXPECT_EQ(who(log.wrong_answers()), "1");
  EXPECT_EQ(findings.verdict(), Verdict::wrong);
}

TEST(Accept, DriftAndStretchesOfASeries) {
  EXPECT_DOUBLE_EQ(drift_of({1, 4, 2, 9, 9, 1, 3, 2}), -0.25);
  EXPECT_THAT(stretches_of({1, 3, 5, 7, 9}, 2), ElementsAre(2, 7));
  EXPECT_THAT(stretches_of({1, 3}, 16), ElementsAre(1, 3));
}

}  // namespace
}  // namespace squall::test
