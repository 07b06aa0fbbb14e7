#pragma once

#include <accept/contract/rulings.hpp>
#include <accept/judging/speed.hpp>
#include <accept/reports.hpp>
#include <accept/watch/monitor.hpp>
#include <accept/watch/watchdog.hpp>
#include <accept/workloads/workload.hpp>

#include <squall/comm/device_messages.hpp>

#include <stdexcept>

namespace squall::accept {

/// Thrown on all ranks at once when a signal has asked any of them to stop. It is no Error, so a
/// phase that catches those cannot take it for a fault.
struct Stopped : std::runtime_error {
  Stopped() : std::runtime_error(stopped_by_signal) {}
};

/// What the phases of a run share. None is told of an injected fault.
struct PhaseContext : Context {
  Plan plan;
  double device_memory_share;
  double host_memory_share;
  double soak_seconds;
  bool judges_speed;
  Floors floors;
  std::vector<Contract> contracts;  ///< on rank 0; a baseline is one too
  Watchdog& watchdog;
  Monitor& monitor;
  Reports& reports;
  Findings& findings;  ///< only rank 0's are complete

  /// Collective. Begins a piece of work on all ranks together, after writing any new failure to the
  /// reports. It throws Stopped if a signal has come.
  void begin(const std::string& work, bool uses_files = false) const;

  /// Collective. Begins a piece of work, and runs `task`, which involves no other rank. If that
  /// fails anywhere, the failure is added to the findings, and all ranks throw.
  void run_alone(const std::string& work, const std::function<void(const Context&)>& task) const;

  /// Collective. Writes what is known so far, as a run that has not finished.
  void refresh_reports() const;

  /// Collective. Adds what the hardware's counters say. Their checks can pass only `at_end`.
  void read_counters(bool at_end) const;

  /// For rank 0. How far the findings so far miss the limits on these quantities.
  Miss miss_in(const std::vector<std::string>& names) const;

  /// Collective. Repeats `attempt`, which returns the names of what it has measured, while those
  /// miss a limit. Noise only ever slows a run down, and a spell of it can last many seconds.
  void try_to_meet_limits(const std::function<std::vector<std::string>()>& attempt) const;

  /// Collective. The same for metrics, of each of which the best value counts.
  void measure_to_limits(const std::string& work, const std::function<Fields()>& measure,
                         bool uses_files = false) const;

  /// Collective. Rank 0's decision, on every rank.
  bool broadcast(bool decision) const { return comm.any(comm.is_root() && decision); }

  /// Collective. On rank 0, the ranks for which `condition` holds, with their reasons.
  Found gather_suspects(bool condition, const std::string& reason) const;

  /// Adds a check of speed. If nobody is slow but `caveat` says why that proves little, or if this
  /// run does not judge speed, the check is skipped.
  void add_speed_check(const std::string& check, const Blame& slow,
                       const std::string& caveat) const;
};

/// Collective. The tests of links and of collectives, through NCCL in place of MPI.
void run_nccl_links(const PhaseContext& context, const DeviceMessages& nccl);
void run_nccl_collectives(const PhaseContext& context, const DeviceMessages& nccl);

/// One part of an acceptance run.
struct Phase {
  const char* check;                 ///< what is listed as skipped if the run ends before it does
  void (*run)(const PhaseContext&);  ///< collective; adds to the findings
};

/// The phases that a run has, in their order.
std::vector<Phase> phases(const Config& config);

}  // namespace squall::accept
