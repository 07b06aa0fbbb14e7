#include <accept/contract/baseline.hpp>
#include <accept/contract/rulings.hpp>
#include <accept/fault.hpp>
#include <accept/inventory.hpp>
#include <accept/judging/placement.hpp>
#include <accept/phases/phase.hpp>
#include <accept/probes.hpp>
#include <accept/writers/writers.hpp>

#include <squall/app/report/machine.hpp>
#include <squall/io/files.hpp>
#include <squall/math/median.hpp>

#include <fmt/format.h>

#include <iostream>

namespace squall::accept {
namespace {

/// Collective. The findings of a run that has only just begun.
Findings describe_run(const Config& config, const Plan& plan, const Communicator& comm) {
  Findings findings;
  findings.devices = gather_devices(comm);
  findings.node_names = comm.gather(scheduler_node_name());
  findings.inventory = gather_inventory(comm, findings.devices);
  findings.run = run_fields(config.launch, findings.devices);
  findings.problem = {{"level", config.level},
                      {"plan", plan.name},
                      {"duration", config.duration},
                      {"allow_shared", config.allow_shared},
                      {"injected", config.inject.has_value()}};
  if (!config.contract.empty()) findings.problem.emplace_back("contract", config.contract);
  if (config.tolerance) findings.problem.emplace_back("tolerance", *config.tolerance);
  if (config.link_tolerance)
    findings.problem.emplace_back("link_tolerance", *config.link_tolerance);
  if (const auto& inject = config.inject) {
    findings.problem.emplace_back(
        "inject",
        text(inject->kind, ':', inject->rank, inject->percent ? text(':', *inject->percent) : ""));
  }
  findings.add_threshold("watchdog", "seconds without progress", config.watchdog);
  findings.add_threshold("ecc", "corrected errors", most_corrected_errors);
  findings.add_threshold("host_ecc", "corrected errors", most_corrected_errors);
  findings.add_threshold("throttling", "readings", most_slowed_readings);
  return findings;
}

/// For rank 0. Throws if ranks share a GPU or cores, unless that was allowed.
void check_placement(const Config& config, Findings& findings) {
  const Found shared = find_shared(findings.devices);
  if (shared.empty()) return findings.set_check("placement", {});
  std::vector<int> ranks;
  for (const auto& [rank, reason] : shared) ranks.push_back(rank);
  const std::string why = text("ranks ", cores_text(ranks), " are misplaced; on ",
                               findings.devices[ranks[0]].host, ", ", shared[0].second);
  require(config.allow_shared, why,
          ". Correct the binding, or pass --allow-shared to judge answers alone");
  require(config.save_baseline.empty(), why,
          ". A baseline of shared devices would be too slow; correct the binding to save one");
  findings.skip_check("placement", why);
}

/// Collective. Whether most ranks must take turns on their cores with work that placement cannot
/// see, such as other jobs or containers.
bool is_crowded(const Config& config, const Communicator& comm, Findings& findings) {
  double share = 0;
  for (int look = 0; look < 3; ++look) {
    comm.barrier();
    share = std::max(share, median(comm.gather(core_share())));
  }
  findings.metrics.emplace_back("core_share", share);
  if (comm.broadcast(share) >= 0.85) return false;
  const std::string why = fmt::format(
      "the cores are shared with other work, and a rank gets {:.0f}% of its own", 100 * share);
  findings.skip_check("small_shortfalls", why);
  if (comm.is_root() && !config.save_baseline.empty())
    std::cerr << "squall-accept: warning: the baseline will be too slow: " + why + '\n';
  return true;
}

/// For rank 0.
std::vector<Contract> load_contracts(const Config& config, const Plan& plan, const Floors& floors,
                                     const Findings& findings, const Console& console) {
  std::vector<Contract> contracts;
  if (!config.baseline.empty())
    contracts.push_back(read_baseline(config.baseline, plan, floors, findings.devices));
  if (config.contract.empty()) return contracts;
  contracts.push_back(without_ratings(read_contract(config.contract)));
  for (const std::string& line : out_of_reach(contracts.back(), findings))
    console.line("this run cannot check " + line);
  return contracts;
}

void save_baseline(const Config& config, const Plan& plan, const Findings& findings) {
  if (config.save_baseline.empty()) return;
  if (findings.verdict() == Verdict::pass) {
    write_text("baseline", config.save_baseline, baseline_json(findings, plan),
               text_with("{", "\"squall_baseline_format\""));
  } else {
    std::cerr << "squall-accept: no baseline is saved from a run that did not finish and pass\n";
  }
}

/// Collective. Throws unless it has come to the end of the last phase.
void run_phases(const Config& config, Plan plan, const Context& context, Watchdog& watchdog,
                Reports& reports, Findings& findings) {
  const Communicator& comm = context.comm;
  comm.on_root([&] {
    if (config.inject) check_injection_fits(*config.inject, comm.size());
    check_placement(config, findings);
    require_writable("storage test's file", "squall-accept.nc");
    plan.own_programs = describe_programs(config.workloads);
  });
  plan.own_programs = comm.broadcast(plan.own_programs);
  for (const OwnProgram& program : plan.own_programs)
    findings.problem.emplace_back("workload_" + program.name, program.command);
  plan.products = product_types(comm);
  comm.on_root([&] {
    require(!plan.products.empty() || !config.inject || config.inject->kind != "product",
            "--inject product cannot work, since ", matrix_part.why_absent);
  });
  const bool crowded = is_crowded(config, comm, findings);
  const Floors floors = choose_floors(config.tolerance, config.link_tolerance, plan.gpu, crowded);
  std::vector<Contract> contracts;
  comm.on_root([&] {
    contracts = load_contracts(config, plan, floors, findings, context.console);
    require(!crowded || config.tolerance.value_or(100) >= least_crowded_percent,
            "other work shares these cores, so a --tolerance below ", least_crowded_percent,
            " would blame healthy nodes. Raise it, leave it out, or run on idle nodes");
  });
  const DeviceInfo device = device_info();
  Monitor monitor(gpu_counters(device),
                  {edac_counters(), infiniband_counters(),
                   device.is_gpu ? nvlink_counters(device.bus_id) : CounterSource()});
  std::optional<Fault> fault;
  if (config.inject)
    context.console.line("INJECTED: this run has the fault " + findings.injection());
  if (config.inject && config.inject->rank == comm.rank())
    fault.emplace(*config.inject, config.duration);

  const auto memory_share = [&](double full) {
    return config.memory_share > 0 ? config.memory_share : config.level == "quick" ? 0.01 : full;
  };
  const PhaseContext shared{context,
                            plan,
                            memory_share(0.8),
                            memory_share(0.25),
                            config.duration,
                            !config.allow_shared,
                            floors,
                            contracts,
                            watchdog,
                            monitor,
                            reports,
                            findings};
  for (const Phase& phase : phases(config)) {
    phase.run(shared);
    shared.refresh_reports();
  }
  shared.begin("reading the counters");
  shared.read_counters(/*at_end=*/true);
  for (const Contract& contract : contracts) hold_to(contract, findings, /*at_end=*/true);
}

/// The config with what a run needs and its caller may have left out.
Config completed(Config config) {
  if (config.launch.date.empty()) config.launch = Launch::now();
  if (config.inject && config.inject->kind == "transient" && config.duration == 0)
    config.duration = 2;
  return config;
}

}  // namespace

Result run(const Config& given, const Context& outer) {
  const Config config = completed(given);
  // A rank whose partner has died must be able to say so, instead of being aborted by MPI.
  Context context = outer;
  context.comm = outer.comm.split(0);
  const Communicator& comm = context.comm;
  comm.throw_mpi_errors();

  const Plan plan = make_plan(config.level, device_info().is_gpu);
  Findings findings = describe_run(config, plan, comm);
  context.console.print(placement_table(findings.devices));
  std::vector<std::string> checks;
  for (const Phase& phase : phases(config)) checks.emplace_back(phase.check);
  if (!config.baseline.empty()) checks.emplace_back("baseline");
  if (!config.contract.empty()) checks.emplace_back("contract");
  Reports reports(config, comm, checks);
  reports.refresh(findings, {});
  Watchdog watchdog(
      context, reports.devices(), config.watchdog,
      {[&](const Blame& blame) { return reports.give_up(blame); }, [&] { reports.expect_stop(); }});

  std::string why_unfinished;
  bool failed = false;
  try {
    run_phases(config, plan, context, watchdog, reports, findings);
  } catch (const Stopped& stop) {
    why_unfinished = stop.what();
  } catch (const SharedError& error) {
    why_unfinished = error.what();
    failed = true;
  } catch (const std::exception& error) {
    watchdog.confess(error.what());
    if (comm.is_root() && !watchdog.has_given_up())
      reports.try_to_write(reports.concluded(findings, error.what()));
    throw;
  }
  watchdog.dismiss();

  const Findings last = reports.concluded(findings, why_unfinished);
  comm.on_root([&] {
    if (failed) {
      reports.try_to_write(last);
      require(last.verdict() == Verdict::wrong, why_unfinished);
    }
    context.console.print(summary_table(last));
    try {
      save_baseline(config, plan, last);
      reports.write(last);
    } catch (const Error& error) {
      reports.try_to_write(reports.concluded(findings, error.what()));
      throw;
    }
  });
  return last.result();
}

}  // namespace squall::accept
