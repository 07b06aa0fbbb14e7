#include <accept/fleets.hpp>
#include <accept/judging/soak.hpp>
#include <accept/writers/writers.hpp>

#include <squall/app/report/machine.hpp>

#include <fstream>
#include <random>

namespace squall::test {
namespace {

TEST(Accept, DocumentsKeepWrongSlowAndSkippedApart) {
  Findings findings;
  findings.devices = {device("a", "", {0}), device("a", "", {1})};
  findings.set_check("answers", {{{0, "wrong"}}});
  findings.set_check("speed", {{{1, "slow"}}}, Verdict::slow);
  findings.skip_check("links", "why");
  EXPECT_THAT(nodecheck_txt(findings), testing::StartsWith("a INCORRECT "));
  EXPECT_THAT(junit_xml(findings),
              AllOf(HasSubstr(R"(tests="3" failures="2" errors="0" skipped="1")"),
                    HasSubstr(R"(name="links"><skipped message="why"/>)")));
}

TEST(Accept, ANodeInDoubtIsNeitherPassedNorBlamed) {
  Findings findings;
  findings.devices = fleet_of(3, 1);
  findings.set_check("link_speed", {.doubts = {{"pair", {0, 1}}}}, Verdict::slow);
  EXPECT_THAT(
      nodecheck_txt(findings),
      testing::StartsWith("#node0 INCOMPLETE link_speed: pair\n#node1 INCOMPLETE link_speed: pair\n"
                          "node2 SUCCESS no suspect on this node; "));
  findings.problem = {{"inject", "die:1"}};
  findings.set_check("link_speed", {});
  findings.set_check("watchdog", {{{1, "dead"}}}, Verdict::incomplete);
  findings.set_check("complete", {.doubts = {{"no"}}}, Verdict::incomplete);
  EXPECT_EQ(nodecheck_txt(findings),
            "#node0 INCOMPLETE [injected die:1] complete: no\n"
            "node1 HW-FAIL [injected die:1] rank 1 watchdog: dead\n"
            "#node2 INCOMPLETE [injected die:1] complete: no\n");
}

TEST(Accept, TheSchedulersNamesAreUsedOnlyIfEachHostHasItsOwn) {
  Findings findings;
  findings.devices = fleet_of(2, 1);
  findings.node_names = {"x", "y"};
  EXPECT_EQ(findings.nodes()[1].name, "y");
  findings.node_names = {"x", "x"};
  EXPECT_EQ(findings.nodes()[1].name, "node1");
}

TEST(Accept, TextStaysTextInEveryDocument) {
  Findings findings;
  findings.devices = {device("<b>&", "", {0}), device("good", "", {0})};
  findings.device_rates = {{"rate", {1, 2}}};
  findings.inventory = {{{"host", "<b>&"}, {"UCX_TLS", "<b>"}}, {{"host", "good"}}};
  findings.run = run_fields(Launch::now({"squall-accept", "<b>"}), findings.devices);
  findings.set_check("speed", {{{0, "\"slow\"\n<script>"}}}, Verdict::slow);
  for (const std::string& document : {html_page(findings), junit_xml(findings)}) {
    EXPECT_THAT(document, AllOf(HasSubstr("&#60;script&#62;"), testing::Not(HasSubstr("<b>"))));
  }
  EXPECT_THAT(nodecheck_txt(findings),
              testing::StartsWith("<b>& PERF-FAIL rank 0 speed: \"slow\" <script>\ngood SUCCESS no "
                                  "suspect on this node; "));
  EXPECT_EQ(findings.verdict(), Verdict::slow);
}

// tests/cli/test_report.py opens this page in a browser.
TEST(AcceptFleets, ThePageOfTenThousandNodesIsSmall) {
  constexpr int ranks = 40'000;
  Findings findings;
  findings.devices = fleet_of(ranks / 4, 4);
  findings.run = run_fields(Launch::now(), findings.devices);
  std::mt19937 random(1);
  const auto noise = [&] { return std::normal_distribution(1.0, 0.02)(random); };
  findings.device_rates = {{"burn_flops_per_second", std::vector<double>(ranks)}};
  Blame slow;
  for (int rank = 0; rank < ranks; ++rank) {
    findings.device_rates[0].by_rank[rank] = 2e13 * noise() * (rank % 40 == 7 ? 0.8 : 1);
    if (rank % 40 == 7) slow.suspects.emplace_back(rank, "it is 80% of the median");
  }
  findings.set_check("speed", slow, Verdict::slow);
  SoakLog log({"burn"}, 0);
  for (int number = 0; number < 360; ++number) {
    const bool pulsed = number % 25 == 12;
    Round round{10.0 * number, 10.0 * number + 10, pulsed ? 4 : 0, true, {}};
    for (int rank = 0; rank < 8; ++rank) {
      const bool hot = rank == 7 && number / 20 == 9;
      round.by_rank.push_back(
          {{{2e13 * noise() * (hot ? 0.6 : 1), 1, 1}}, pulsed ? 400 : 690, 1, hot ? 90 : 70, hot});
    }
    log.add(round, findings);
  }
  const std::string page = html_page(findings);
  EXPECT_LT(page.size(), 1U << 20);
  if (const char* const path = std::getenv("SQUALL_KEEP_PAGE")) std::ofstream(path) << page;
}

}  // namespace
}  // namespace squall::test
