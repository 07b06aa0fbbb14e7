#include <accept/accept.hpp>
#include <accept/campaign.hpp>
#include <accept/documents.hpp>
#include <accept/fault.hpp>

#include <squall/app/report.hpp>
#include <squall/app/stop_signal.hpp>
#include <squall/io/files.hpp>

#include <iostream>

namespace squall::accept {
namespace {

void add_summary_metrics(Findings& findings, double seconds) {
  Fields summary{{"seconds", seconds},
                 {"bytes_per_second", median(sorted_rates(findings, copy_rate))}};
  for (std::size_t m = 0; m < metric_names.size(); ++m) {
    const std::vector<double> values = sorted_rates(findings, m);
    if (!values.empty()) summary.emplace_back(metric_names[m], median(values));
    if (!values.empty() && m == link_rate)
      summary.emplace_back("link_latency_seconds", 1 / median(values));
  }
  findings.metrics.insert(findings.metrics.begin(), summary.begin(), summary.end());
}

void write_documents(const Config& config, const Findings& findings) {
  if (!config.junit.empty()) write_text("JUnit file", config.junit, junit_xml(findings));
  if (!config.html.empty()) write_text("page", config.html, html_page(findings));
  if (!config.metrics.empty()) write_text("metrics", config.metrics, metrics_txt(findings));
  if (!config.nodecheck.empty())
    write_text("node check", config.nodecheck, nodecheck_txt(findings));
}

/// A stuck rank would hang any orderly end, so this reports what is known and leaves at once. The
/// launcher then ends the other ranks.
[[noreturn]] void give_up(const Config& config, const Machine& machine, Findings findings, int rank,
                          const std::vector<int>& stuck, const std::string& why, double seconds) {
  const int culprit = stuck.empty() ? -1 : stuck[0];
  std::cerr << text(
      "squall-accept: ",
      culprit < 0 ? text("rank ", rank, " sees ") : text("rank ", culprit, " is stuck: "), why,
      '\n');
  if (rank == 0) {
    Found found;
    for (const int each : stuck) found.emplace_back(each, why);
    found.empty() ? findings.checks.push_back(Check::at_most("watchdog", 1, 0, why))
                  : findings.conclude("watchdog", found);
    add_summary_metrics(findings, seconds);
    try {
      if (!config.report.empty())
        write_text("report", config.report, report_json("accept", findings.result(), {}, machine));
      write_documents(config, findings);
    } catch (const Error& error) {
      std::cerr << error.what() << '\n';
    }
  }
  std::_Exit(static_cast<int>(Verdict::wrong));
}

/// Shows the placement, and returns why speed cannot be judged, if so. Throws for unasked sharing.
std::string check_placement(const Config& config, const Communicator& comm, const Console& console,
                            Findings& findings) {
  console.print(placement_table(findings.devices));
  const Found shared = find_shared(findings.devices);
  comm.on_root([&] {
    if (shared.empty()) return findings.conclude("placement", {});
    std::vector<int> ranks;
    for (const auto& [rank, reason] : shared) ranks.push_back(rank);
    const std::string why = text("ranks ", cores_text(ranks), " are misplaced; on ",
                                 findings.devices[ranks[0]].host, ", ", shared[0].second);
    require(config.allow_shared, why,
            ". Correct the binding, or pass --allow-shared to judge answers alone");
    findings.checks.push_back(Check::skipped("placement", why));
  });
  return config.allow_shared ? "--allow-shared was given" : "";
}

}  // namespace

Result run(const Config& config, const Communicator& comm) {
  const Stopwatch watch;
  const StopSignal signal;
  const Console console(comm, config.quiet);
  const Machine machine{gather_devices(comm), {config.halo_path, "it was chosen at start-up"}};
  Campaign::Terms terms{make_plan(config.level, device_info().is_gpu), config.halo_path, "", {}};
  Findings findings;
  findings.devices = machine.ranks;
  findings.build = Machine::build();
  findings.problem = {{"level", config.level},
                      {"plan", terms.plan.name},
                      {"duration", config.duration},
                      {"allow_shared", config.allow_shared},
                      {"injected", config.inject.has_value()}};
  if (config.inject) {
    require(config.inject->rank < comm.size(), "--inject names rank ", config.inject->rank,
            ", but the last rank is ", comm.size() - 1);
    require(config.inject->kind != "link" || comm.size() > 1,
            "--inject link needs at least two ranks");
    findings.problem.emplace_back("inject", text(config.inject->kind, ':', config.inject->rank));
    console.line(
        text("INJECTED: rank ", config.inject->rank, " has a ", config.inject->kind, " fault"));
  }
  terms.speed_not_judged = check_placement(config, comm, console, findings);
  comm.on_root([&] {
    require_writable("storage test's file", "squall-accept.nc");
    if (!config.baseline.empty())
      terms.baseline = read_baseline(config.baseline, terms.plan.name, findings.devices);
  });

  bool finished = true;
  {
    std::optional<Fault> fault;
    if (config.inject && config.inject->rank == comm.rank()) fault.emplace(config.inject->kind);
    Watchdog watchdog(
        comm, config.watchdog, [&](const std::vector<int>& stuck, const std::string& why) {
          give_up(config, machine, findings, comm.rank(), stuck, why, watch.seconds());
        });
    Campaign campaign(terms, comm, console, watchdog, findings);
    const auto phase = [&](const char* name, const auto& work) {
      finished = !campaign.interrupted();
      finished ? work()
               : findings.checks.push_back(Check::skipped(name, "a signal stopped the run"));
    };
    phase("answers", [&] { campaign.screen(); });
    phase("memory", [&] {
      campaign.check_memory(config.memory_share > 0 ? config.memory_share
                                                    : terms.plan.memory_share);
    });
    phase("links", [&] { campaign.check_links(); });
    phase("coupled", [&] { campaign.check_coupled(); });
    phase("storage", [&] { campaign.check_storage(); });
    if (config.duration > 0) phase("soak_answers", [&] { campaign.soak(config.duration); });
    finished = !campaign.interrupted();
  }

  if (!finished) findings.checks.push_back(Check::skipped("complete", "a signal stopped the run"));
  findings.metrics.emplace_back("finished", finished);
  add_summary_metrics(findings, watch.seconds());
  console.print(summary_table(findings));
  comm.on_root([&] {
    write_documents(config, findings);
    if (config.save_baseline.empty()) return;
    if (finished && findings.result().verdict() == Verdict::pass) {
      write_text("baseline", config.save_baseline,
                 baseline_json(baseline_of(findings), terms.plan.name));
    } else {
      std::cerr << "squall-accept: no baseline is saved from a run that did not finish and pass\n";
    }
  });
  return findings.result();
}

}  // namespace squall::accept
