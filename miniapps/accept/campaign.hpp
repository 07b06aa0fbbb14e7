#pragma once

#include <accept/baseline.hpp>
#include <accept/watchdog.hpp>
#include <accept/workloads.hpp>

#include <squall/app/console.hpp>

namespace squall::accept {

/// The phases of an acceptance run. Each is collective, and adds to the findings on rank 0. None is
/// told of an injected fault.
class Campaign {
public:
  struct Terms {
    Plan plan;
    HaloPath path;
    std::string speed_not_judged;  ///< why, if so
    Baseline baseline;             ///< on rank 0; may be empty
  };

  Campaign(Terms terms, const Communicator& comm, const Console& console, Watchdog& watchdog,
           Findings& findings);

  void screen();
  void check_memory(double share);
  void check_links();
  void check_coupled();
  void check_storage();
  void soak(double seconds);

  /// Collective. Whether a signal has asked any rank to stop.
  bool interrupted();

private:
  using Row = std::array<Measurement, workloads>;

  /// Runs each workload on each rank alone, and gathers the measurements.
  std::vector<Row> run_alone(std::uint64_t seed);

  Found slow_beside_peers(const std::vector<Rates>& rates, int first_metric, int end_metric,
                          double gap) const;
  Found slow_beside_baseline() const;
  void conclude_speed(const std::string& check, const Found& found, bool needs_peers);
  Found ranks_where(bool condition, const std::string& reason) const;
  bool agree(bool on_root) const { return comm_.any(comm_.is_root() && on_root); }

  Terms terms_;
  Communicator comm_;
  Console console_;
  Watchdog& watchdog_;
  Findings& findings_;
};

}  // namespace squall::accept
