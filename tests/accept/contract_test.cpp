#include <accept/contract/baseline.hpp>
#include <accept/contract/rulings.hpp>
#include <accept/fleets.hpp>
#include <accept/judging/coverage.hpp>
#include <accept/writers/writers.hpp>

#include <fstream>
#include <random>

namespace squall::test {
namespace {

/// Four healthy hosts with a GPU each, after a quick run.
Findings healthy_hosts() {
  Findings findings;
  findings.devices = fleet_of(4, 1);
  for (DeviceInfo& each : findings.devices) each.model = "NVIDIA A100-SXM4-80GB";
  findings.problem = {{"level", "quick"}, {"allow_shared", false}};
  for (const DeviceInfo& each : findings.devices) {
    findings.inventory.push_back({{"host", each.host},
                                  {"memory_bytes", std::int64_t{500} << 30},
                                  {"gpus", std::int64_t{4}},
                                  {"gpu", "NVIDIA A100-SXM4-80GB"},
                                  {"ranks_per_node", std::int64_t{1}}});
  }
  findings.device_rates = {{"copy_bytes_per_second", {2e12, 2e12, 2e12, 2e12}}};
  findings.link_rates = {{"network_bytes_per_second", {2e10, 2e10, 2e10, 2e10}}};
  findings.metrics = {{"all_reduce_latency_seconds", 5e-6}, {"soak_seconds", 60.0}};
  findings.set_check("answers", {});
  findings.set_check("pcie", {});
  findings.skip_check("ecc", "ECC is switched off");
  return findings;
}

/// The verdict, and who is blamed.
std::string held_to(const Contract& contract, Findings findings) {
  hold_to(contract, findings, /*at_end=*/true);
  std::string result = name_of(findings.verdict());
  for (const Failure& failure : findings.failures) result += ' ' + who(failure.blame);
  return result;
}

std::string held_to(const std::string& toml, const Findings& findings = healthy_hosts()) {
  return held_to(parse_contract(toml, "c.toml"), findings);
}

TEST(Accept, AClauseIsMetAtItsLimitAndMissedBeyondIt) {
  EXPECT_EQ(held_to("node.copy_gb_per_s = 2000"), "pass");
  EXPECT_EQ(held_to("node.copy_gb_per_s = 2001"), "slow 0 1 2 3");
  EXPECT_EQ(held_to("collectives.all_reduce_latency_us = 5.1"), "pass");
  EXPECT_EQ(held_to("collectives.all_reduce_latency_us = 4.9"), "slow ?0-1-2-3");
  EXPECT_EQ(held_to("node.gpu = 'a100'\nnode.memory_gib = 500"), "pass");
  EXPECT_EQ(held_to("node.gpu = 'A10'"), "slow 0 1 2 3");
  Findings broken = healthy_hosts();
  broken.device_rates[0].by_rank[2] = NAN;
  EXPECT_EQ(held_to("node.copy_gb_per_s = 1", broken), "slow 2");
}

TEST(Accept, WhatAContractDemandsMustBeChecked) {
  EXPECT_EQ(held_to("require = ['pcie']\nsoak_minutes = 1"), "pass");
  EXPECT_EQ(held_to("require = ['ecc']"), "incomplete ?");
  for (const char* const toml :
       {"soak_minutes = 2", "storage.write_gb_per_s = 1", "level = 'full'\nnode.copy_gb_per_s = 1",
        "[collectives]\nranks = 8\nall_reduce_latency_us = 9",
        "node = {hosts = ['other*'], count = 4}"}) {
    EXPECT_EQ(held_to(toml), "incomplete ?0-1-2-3") << toml;
  }
  Findings shared = healthy_hosts();
  shared.problem[1].second = true;
  EXPECT_EQ(held_to("node.gpus = 4", shared), "pass");
  EXPECT_EQ(held_to("node.copy_gb_per_s = 1", shared), "incomplete ?0-1-2-3");
}

TEST(Accept, AClauseForAnotherSizeOfJobIsLeftToTheSignOff) {
  EXPECT_EQ(held_to("node.gpus = 4\n[collectives]\nranks = 8\nall_reduce_latency_us = 1"), "pass");
  EXPECT_EQ(held_to("node.gpus = 4\n[collectives]\nranks = 4\nall_to_all_latency_us = 1"),
            "incomplete ?0-1-2-3");
}

TEST(Accept, AFullLoadIsJudgedOnTheSoak) {
  Findings findings = healthy_hosts();
  findings.device_rates.push_back({"burn_flops_per_second", {2e12, 2e12, 2e12, 2e12}});
  EXPECT_EQ(held_to("node.burn_gflop_per_s = 1500", findings), "pass");
  findings.device_rates.push_back({"soak_burn_flops_per_second", {2e12, 1e12, 2e12, 2e12}});
  EXPECT_EQ(held_to("node.burn_gflop_per_s = 1500", findings), "slow 1");
}

TEST(Accept, ADriverIsComparedByItsNumbers) {
  Findings findings = healthy_hosts();
  for (Fields& host : findings.inventory) host.emplace_back("gpu_driver", "580.95.05");
  for (const char* const met : {"580", "580.95", ">= 570", ">=580.95.5", ">= 99.100"})
    EXPECT_EQ(held_to(text("node.driver = '", met, "'"), findings), "pass") << met;
  for (const char* const missed : {"58", "95", ">= 580.100", ">= 1000"})
    EXPECT_EQ(held_to(text("node.driver = '", missed, "'"), findings), "slow 0 1 2 3") << missed;
}

TEST(Accept, EachGpuIsHeldToItsModelAndItsEarlierErrors) {
  Findings findings = healthy_hosts();
  findings.devices[3].model = "NVIDIA A10";
  EXPECT_EQ(held_to("node.gpu = 'A100'", findings), "slow 3");
  for (int rank = 0; rank < 4; ++rank)
    findings.counters.emplace_back(findings.identify(rank))
        .emplace_back("earlier_uncorrected_errors", rank == 1 ? 2.0 : 0.0);
  EXPECT_EQ(held_to("node.earlier_uncorrected_errors = 0", findings), "slow 1");
  EXPECT_EQ(held_to("node.earlier_uncorrected_errors = 2", findings), "pass");
}

TEST(Accept, ARequiredCheckThatWasMadeTooLightlyIsUnchecked) {
  Findings findings = healthy_hosts();
  findings.set_check("memory", {});
  findings.set_check("speed", {});
  findings.metrics.emplace_back("memory_bytes_tested", 4e9);
  EXPECT_EQ(held_to("require = ['memory', 'speed']", findings), "pass");
  EXPECT_EQ(held_to("level = 'full'\nrequire = ['pcie']", findings), "incomplete ?");
  findings.problem[0].second = "full";
  EXPECT_EQ(held_to("level = 'full'\nrequire = ['memory']", findings), "incomplete ?");
  findings.metrics.back().second = 4e5;
  EXPECT_EQ(held_to("require = ['memory']", findings), "incomplete ?");
  findings.problem.emplace_back("tolerance", 90.0);
  EXPECT_EQ(held_to("require = ['speed']", findings), "incomplete ?");
}

TEST(Accept, ANodeBelongsToTheKindThatHasAnyOfItsNames) {
  const std::string kinds = "node.big = {hosts = ['cn*'], gpus = 8}\nnode.rest.gpus = 1";
  Findings findings = healthy_hosts();
  findings.node_names = {"a", "b", "cn01", "d"};
  EXPECT_EQ(held_to(kinds, findings), "slow 2");
}

TEST(Accept, AHostIsBlamedForItsLinkOnlyIfMostOthersDoBetter) {
  Findings findings = healthy_hosts();
  findings.link_rates[0].by_rank[1] = 1e9;
  EXPECT_EQ(held_to("links.network_gb_per_s = 15", findings), "slow 1");
  EXPECT_EQ(held_to("links.network_gb_per_s = 25", findings), "slow ?0-1-2-3");
}

TEST(Accept, ANodeThatHasLostAPartStaysInItsKind) {
  const std::string kinds =
      "node.cpu = {memory_gib = 200}\n"
      "node.small = {gpu = 'A100', gpus = 4, memory_gib = 250}\n"
      "node.large = {gpu = 'A100', gpus = 4, memory_gib = 500}\n";
  Findings findings = healthy_hosts();
  findings.inventory[0][1].second = std::int64_t{250} << 30;
  EXPECT_EQ(held_to(kinds, findings), "pass");
  findings.inventory[1][1].second = std::int64_t{470} << 30;
  findings.inventory[2][2].second = std::int64_t{3};
  EXPECT_EQ(held_to(kinds, findings), "slow 1 2");
  EXPECT_EQ(held_to(kinds + "node.spare = {hosts = ['NODE1', 'node2'], gpus = 3}", findings),
            "pass");
}

TEST(Accept, ABaselineIsTheMedianAndHoldsForJobsOfItsShape) {
  const Scratch folder;
  const Plan plan = make_plan("quick", true);
  Findings findings = healthy_hosts();
  findings.device_rates[0].by_rank = {500, 100, 100, 90};
  std::ofstream(folder / "b.json") << baseline_json(findings, plan);
  const Contract baseline =
      read_baseline(folder / "b.json", plan, choose_floors({}, {}, true, false), findings.devices);
  findings.device_rates[0].by_rank = {71, 69, 100, 100};
  EXPECT_EQ(held_to(baseline, findings), "slow 1");
  findings.device_rates[0].by_rank[1] = 100;
  findings.metrics[0].second = 21e-6;
  EXPECT_EQ(held_to(baseline, findings), "slow ?0-1-2-3");
  findings.devices.pop_back();
  EXPECT_EQ(held_to(baseline, findings), "pass");
  findings.link_rates[0].by_rank = {1e10, 1e10, 1e10};
  EXPECT_EQ(held_to(baseline, findings), "slow ?0-1-2");
}

TEST(Accept, ABaselineJudgesOnlyTheFileSystemThatItHasMeasured) {
  const Scratch folder;
  const Plan plan = make_plan("quick", true);
  Findings findings = healthy_hosts();
  findings.metrics = {{"write_bytes_per_second", 5e9}};
  for (Fields& host : findings.inventory) host.emplace_back("work_mount", "/lustre");
  std::ofstream(folder / "b.json") << baseline_json(findings, plan);
  const Contract baseline =
      read_baseline(folder / "b.json", plan, choose_floors({}, {}, true, false), findings.devices);
  findings.metrics[0].second = 2e9;
  EXPECT_EQ(held_to(baseline, findings), "slow ?0-1-2-3");
  for (Fields& host : findings.inventory) host.back().second = "/tmp";
  EXPECT_EQ(held_to(baseline, findings), "pass");
}

TEST(Accept, TheHeadlineSaysWhatWasJudged) {
  Findings findings = healthy_hosts();
  for (const char* const check : {"host_ecc", "remapped_rows", "throttling"})
    findings.set_check(check, {});
  findings.skip_check("speed", "too few peers");
  EXPECT_EQ(
      coverage_of(findings).in_full(),
      "answers right on 4 ranks; PCIe, host ECC, remapped rows and throttling sound; speed "
      "and ECC not judged (speed: too few peers, and no baseline or contract has set a limit) "
      "(ECC: ECC is switched off)");
  hold_to(parse_contract("node.copy_gb_per_s = 1500\nlinks.network_gb_per_s = 25", ""), findings,
          true);
  EXPECT_THAT(coverage_of(findings).headline,
              AllOf(HasSubstr("failed in the contract's limits; device speed within the contract;"),
                    testing::EndsWith("; collective speed, storage speed and ECC not judged")));
  EXPECT_THAT(html_page(findings), AllOf(HasSubstr("at least 1500 GB/s (contract)"),
                                         testing::Not(HasSubstr("_per_second"))));
  findings.set_check("memory", {{{0, "wrong"}}});
  EXPECT_THAT(coverage_of(findings).headline, testing::Not(HasSubstr("right")));
}

TEST(Accept, ADamagedContractIsReadOrRefusedWithItsName) {
  const std::string whole =
      "level = 'full'\nrequire = ['ecc']\n[node.a]\nhosts = ['n*']\ngpu = 'X'\n"
      "count = 3\n[links]\nranks = 2\nnetwork_gb_per_s = 1.5\n";
  ASSERT_EQ(parse_contract(whole, "c.toml").clauses.size(), 3U);
  std::mt19937 random(1);
  for (int trial = 0; trial < 500; ++trial) {
    std::string damaged = whole;
    damaged[random() % whole.size()] = whole[random() % whole.size()];
    try {
      EXPECT_LE(parse_contract(damaged, "c.toml").clauses.size(), 3U);
    } catch (const Error& error) {
      EXPECT_THAT(error.what(), testing::StartsWith("c.toml:"));
    }
  }
}

}  // namespace
}  // namespace squall::test
