#include <accept/fault.hpp>
#include <accept/judging/detectors.hpp>
#include <accept/phases/phase.hpp>
#include <accept/writers/writers.hpp>

#include <squall/app/report/report.hpp>
#include <squall/io/files.hpp>
#include <squall/math/median.hpp>

#include <iostream>

namespace squall::accept {
namespace {

/// The findings of a run that has only just begun.
Findings describe_run(const Config& config, const Plan& plan, const Machine& machine) {
  Findings findings;
  findings.devices = machine.ranks;
  findings.build = Machine::build();
  findings.problem = {{"level", config.level},
                      {"plan", plan.name},
                      {"duration", config.duration},
                      {"allow_shared", config.allow_shared},
                      {"injected", config.inject.has_value()}};
  if (config.inject)
    findings.problem.emplace_back("inject", text(config.inject->kind, ':', config.inject->rank));
  return findings;
}

void announce_injection(const Injection& inject, const Context& context) {
  require(inject.rank < context.comm.size(), "--inject names rank ", inject.rank,
          ", but the last rank is ", context.comm.size() - 1);
  require(context.comm.size() > 1 || !Fault::needs_other_ranks(inject.kind), "--inject ",
          inject.kind, " needs at least two ranks");
  context.console.line(text("INJECTED: rank ", inject.rank, " has a ", inject.kind, " fault"));
}

/// For rank 0. Throws if ranks share a GPU or cores, unless that was allowed.
void check_placement(bool allow_shared, Findings& findings) {
  const Found shared = find_shared(findings.devices);
  if (shared.empty()) return findings.add_check("placement", {});
  std::vector<int> ranks;
  for (const auto& [rank, reason] : shared) ranks.push_back(rank);
  const std::string why = text("ranks ", cores_text(ranks), " are misplaced; on ",
                               findings.devices[ranks[0]].host, ", ", shared[0].second);
  require(allow_shared, why,
          ". Correct the binding, or pass --allow-shared to judge answers alone");
  findings.skip_check("placement", why);
}

Baseline load_baseline(const Config& config, const Plan& plan, const Findings& findings) {
  if (config.baseline.empty()) return {};
  std::vector<std::string> names;
  for (const Workload& workload : workloads()) names.emplace_back(workload.rate_name);
  return read_baseline(config.baseline, plan.name, names, findings.devices);
}

/// Returns whether the run came to its end without a request to stop.
bool run_phases(const Config& config, const PhaseContext& context) {
  const std::string stopped = "a signal stopped the run";
  for (const Phase& phase : phases(config)) {
    if (context.should_stop()) {
      context.findings.skip_check(phase.check, stopped);
    } else {
      phase.run(context);
    }
  }
  if (!context.should_stop()) return true;
  context.findings.skip_check("complete", stopped);
  return false;
}

/// Puts the time, and the median of each rate, in front of the phases' own metrics.
void add_summary_metrics(Findings& findings, double seconds) {
  Fields summary{{"seconds", seconds}, {"bytes_per_second", 0.0}};
  for (const Rate& rate : findings.rates()) {
    summary.emplace_back(rate.name, median(rate.by_rank));
    if (rate.name == "copy_bytes_per_second") summary[1].second = summary.back().second;
  }
  findings.metrics.insert(findings.metrics.begin(), summary.begin(), summary.end());
}

void write_files(const Config& config, const Findings& findings) {
  for (const Writer& writer : writers()) {
    const std::string& path = config.*writer.path;
    if (!path.empty()) write_text(writer.role, path, writer.render(findings));
  }
}

void save_baseline(const Config& config, const Plan& plan, const Findings& findings,
                   bool finished) {
  if (config.save_baseline.empty()) return;
  if (finished && findings.result().verdict() == Verdict::pass) {
    write_text("baseline", config.save_baseline, baseline_json(baseline_of(findings), plan.name));
  } else {
    std::cerr << "squall-accept: no baseline is saved from a run that did not finish and pass\n";
  }
}

/// A stuck rank would hang any orderly end, so this reports what is known and leaves at once. The
/// launcher then ends the other ranks.
[[noreturn]] void report_and_exit(const Config& config, const Machine& machine, Findings findings,
                                  int rank, const std::vector<int>& stuck, const std::string& why,
                                  double seconds) {
  std::cerr << text(
      "squall-accept: ",
      stuck.empty() ? text("rank ", rank, " sees ") : text("rank ", stuck[0], " is stuck: "), why,
      '\n');
  if (rank == 0) {
    Found found;
    for (const int each : stuck) found.emplace_back(each, why);
    found.empty() ? findings.checks.push_back(Check::at_most("watchdog", 1, 0, why))
                  : findings.add_check("watchdog", found);
    add_summary_metrics(findings, seconds);
    try {
      if (!config.report.empty())
        write_text("report", config.report, report_json("accept", findings.result(), {}, machine));
      write_files(config, findings);
    } catch (const Error& error) {
      std::cerr << error.what() << '\n';
    }
  }
  std::_Exit(static_cast<int>(Verdict::wrong));
}

}  // namespace

Result run(const Config& config, const Context& context) {
  const Stopwatch watch;
  const Communicator& comm = context.comm;
  const Machine machine{gather_devices(comm), {config.halo_path, "it was chosen at start-up"}};
  const Plan plan = make_plan(config.level, device_info().is_gpu);
  Findings findings = describe_run(config, plan, machine);
  if (config.inject) announce_injection(*config.inject, context);
  context.console.print(placement_table(findings.devices));
  Baseline baseline;
  comm.on_root([&] {
    check_placement(config.allow_shared, findings);
    require_writable("storage test's file", "squall-accept.nc");
    baseline = load_baseline(config, plan, findings);
  });

  bool finished = false;
  {
    std::optional<Fault> fault;
    if (config.inject && config.inject->rank == comm.rank()) fault.emplace(config.inject->kind);
    Watchdog watchdog(
        comm, config.watchdog, [&](const std::vector<int>& stuck, const std::string& why) {
          report_and_exit(config, machine, findings, comm.rank(), stuck, why, watch.seconds());
        });
    const double level_share = config.level == "quick" ? 0.01 : 0.8;
    const double memory_share = config.memory_share > 0 ? config.memory_share : level_share;
    finished = run_phases(config, {context, config.halo_path, plan, memory_share, config.duration,
                                   !config.allow_shared, baseline, watchdog, findings});
  }

  findings.metrics.emplace_back("finished", finished);
  if (comm.is_root()) {
    add_summary_metrics(findings, watch.seconds());
    context.console.print(summary_table(findings));
  }
  comm.on_root([&] {
    write_files(config, findings);
    save_baseline(config, plan, findings, finished);
  });
  return findings.result();
}

}  // namespace squall::accept
