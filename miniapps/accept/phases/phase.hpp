#pragma once

#include <accept/accept.hpp>
#include <accept/judging/baseline.hpp>
#include <accept/watchdog.hpp>
#include <accept/workloads/workload.hpp>

namespace squall::accept {

/// What the phases of a run share. None is told of an injected fault.
struct PhaseContext : Context {
  HaloPath halo_path;
  Plan plan;
  double memory_share;
  double soak_seconds;
  bool judges_speed;
  Baseline baseline;  ///< on rank 0; may be empty
  Watchdog& watchdog;
  Findings& findings;  ///< only rank 0's are complete

  /// Collective. Rank 0's decision, on every rank.
  bool broadcast(bool decision) const { return comm.any(comm.is_root() && decision); }

  /// Collective. On rank 0, the ranks for which `condition` holds, with their reasons.
  Found gather_suspects(bool condition, const std::string& reason) const;

  /// Adds a check of speed. If nobody is slow but `caveat` says why that proves little, or if this
  /// run does not judge speed, the check is skipped.
  void add_speed_check(const std::string& check, const Found& slow,
                       const std::string& caveat) const;
};

/// A slow rank is run again this often, and is a suspect only if its best run is still slow.
inline constexpr int confirmations = 3;

/// One part of an acceptance run.
struct Phase {
  const char* check;                 ///< what is listed as skipped if the run stops before it
  void (*run)(const PhaseContext&);  ///< collective; adds to the findings
};

/// The phases that a run has, in their order.
std::vector<Phase> phases(const Config& config);

}  // namespace squall::accept
