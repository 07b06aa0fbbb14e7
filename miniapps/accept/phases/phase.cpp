#include <accept/phases/phase.hpp>

#include <thread>

namespace squall::accept {

// Each is defined in the file of its name.
void run_screening(const PhaseContext&);
void run_memory(const PhaseContext&);
void run_links(const PhaseContext&);
void run_bisection(const PhaseContext&);
void run_collectives(const PhaseContext&);
void run_nccl(const PhaseContext&);
void run_coupled(const PhaseContext&);
void run_storage(const PhaseContext&);
void run_soak(const PhaseContext&);

std::vector<Phase> phases(const Config& config) {
  std::vector<Phase> table{
      {"answers", run_screening},   {"memory", run_memory},           {"links", run_links},
      {"bisection", run_bisection}, {"collectives", run_collectives}, {"nccl_links", run_nccl},
      {"coupled", run_coupled},     {"storage", run_storage}};
  if (config.duration > 0) table.push_back({"soak_answers", run_soak});
  return table;
}

void PhaseContext::begin(const std::string& work, bool uses_files) const {
  watchdog.begin(work, uses_files);
  if (should_stop()) throw Stopped();
  if (!broadcast(reports.lack_a_failure_of(findings))) return;
  refresh_reports();
  watchdog.begin(work, uses_files);
}

void PhaseContext::run_alone(const std::string& work,
                             const std::function<void(const Context&)>& task) const {
  begin(work);
  std::string message;
  try {
    // A mini-app that stopped early would have the wrong digest, so it is never asked to stop.
    const Context alone{Communicator(MPI_COMM_SELF)};
    alone.comm.all_succeed([&] { task(alone); });
  } catch (const Error& error) {
    message = text(work, " has failed: ", error.what());
  }
  if (!comm.any(!message.empty())) return;
  if (should_stop()) throw Stopped();  // The signal also ends a workload that is a program.
  const Found failed = gather_suspects(!message.empty(), message);
  findings.set_if_failed("errors", blame_minority(failed, comm.size()), Verdict::incomplete);
  comm.all_succeed([&] { require(message.empty(), message); });
}

void PhaseContext::refresh_reports() const {
  watchdog.begin("writing the reports", /*uses_files=*/true);
  read_counters(/*at_end=*/false);
  for (const Contract& contract : contracts) hold_to(contract, findings, /*at_end=*/false);
  reports.refresh(findings, [this] { return watchdog.has_given_up(); });
}

void PhaseContext::read_counters(bool at_end) const {
  const std::vector<CounterLog> logs = comm.gather(at_end ? monitor.read_now() : monitor.log());
  findings.counters.clear();
  for (int rank = 0; rank < std::ssize(logs); ++rank) {
    const Fields values = logs[rank].fields();
    if (values.empty()) continue;
    Fields& row = findings.counters.emplace_back(findings.identify(rank));
    row.insert(row.end(), values.begin(), values.end());
  }
  for (const CounterCheck& check : judge_counters(logs, findings.devices, at_end)) {
    if (!check.blame.empty() || (at_end && check.caveat.empty())) {
      findings.set_check(check.name, check.blame, check.on_failure);
    } else if (at_end) {
      findings.skip_check(check.name, check.caveat);
    }
  }
}

Miss PhaseContext::miss_in(const std::vector<std::string>& names) const {
  Miss worst = Miss::none;
  for (const Contract& contract : contracts)
    worst = std::max(worst, worst_miss(contract, findings, names));
  return worst;
}

void PhaseContext::try_to_meet_limits(
    const std::function<std::vector<std::string>()>& attempt) const {
  constexpr int least_tries = 3;
  constexpr double most_seconds = 30;
  const Stopwatch watch;
  for (int tries = 1;; ++tries) {
    const Miss miss = miss_in(attempt());
    const bool may_pass_yet =
        tries < least_tries || (miss == Miss::within_noise && watch.seconds() < most_seconds);
    if (!broadcast(miss != Miss::none && may_pass_yet)) return;
    if (tries == 1) console.line("a limit is missed, so this is tried again");
    std::this_thread::sleep_for(std::chrono::milliseconds(300));
  }
}

void PhaseContext::measure_to_limits(const std::string& work,
                                     const std::function<Fields()>& measure,
                                     bool uses_files) const {
  try_to_meet_limits([&] {
    begin(work, uses_files);
    std::vector<std::string> names;
    for (const auto& [name, value] : measure()) {
      names.push_back(name);
      const auto best = std::ranges::find(findings.metrics, name, &Fields::value_type::first);
      if (best == findings.metrics.end()) {
        findings.metrics.emplace_back(name, value);
      } else if (quantity_of(name).is_better(std::get<double>(value),
                                             std::get<double>(best->second))) {
        best->second = value;
      }
    }
    return names;
  });
}

Found PhaseContext::gather_suspects(bool condition, const std::string& reason) const {
  Found found;
  const std::vector<std::string> reasons = comm.gather(condition ? reason : "");
  for (int rank = 0; rank < std::ssize(reasons); ++rank) {
    if (!reasons[rank].empty()) found.emplace_back(rank, reasons[rank]);
  }
  return found;
}

void PhaseContext::add_speed_check(const std::string& check, const Blame& slow,
                                   const std::string& caveat) const {
  if (!judges_speed) {
    findings.skip_check(check, "--allow-shared was given");
  } else if (slow.empty() && !caveat.empty()) {
    findings.skip_check(check, caveat);
  } else {
    findings.set_check(check, slow, Verdict::slow);
  }
}

}  // namespace squall::accept
