#include <accept/fleets.hpp>
#include <accept/judging/counters.hpp>

namespace squall::test {
namespace {

/// The failed and the skipped checks of two hosts with two GPUs each, after ten readings. They are
/// those of a healthy GPU at its power cap, whose link is slow while it is idle, but for `change`.
std::string counter_faults(const std::function<void(int rank, int reading, Counters&)>& change) {
  std::vector<CounterLog> logs(4);
  for (int rank = 0; rank < 4; ++rank) {
    for (int reading = 0; reading < 10; ++reading) {
      Counters now;
      now.corrected_errors = 500 + reading;
      now.uncorrected_errors = now.host_uncorrected_errors = now.remapped_rows = 2;
      now.host_corrected_errors = now.remaps_pending = now.remaps_failed = 0;
      now.pcie_generation = reading == 5 ? 5 : 1;
      now.best_pcie_generation = 5;
      now.pcie_width = now.best_pcie_width = 16;
      now.throttle_reasons = Counters::power_cap;
      change(rank, reading, now);
      logs[rank].add(now);
    }
  }
  std::string faults;
  for (const CounterCheck& check : judge_counters(logs, fleet_of(2, 2), true)) {
    if (!check.blame.empty() || !check.caveat.empty())
      faults += text(check.name, ':', check.blame.empty() ? "skipped" : who(check.blame), ' ');
  }
  return faults;
}

/// One counter of rank 2 has this value from a reading on.
template <class T>
std::string faults_with(std::optional<T> Counters::* counter, std::type_identity_t<T> value,
                        int from = 4) {
  return counter_faults([&](int rank, int reading, Counters& now) {
    if (rank == 2 && reading >= from) now.*counter = value;
  });
}

TEST(Accept, ThePowerCapAndOldErrorsAreNoFault) {
  EXPECT_EQ(counter_faults([](int, int, Counters&) {}), "");
  EXPECT_EQ(faults_with(&Counters::throttle_reasons, Counters::hardware_slowdown, 8), "");
}

/// The same with NVLinks, InfiniBand, Xid events and a power limit. One counter of the ranks from
/// `first` to `last` has this value from a reading on.
std::string link_faults(Counter counter, double value, int from = 4, int first = 2, int last = 2) {
  return counter_faults([&](int rank, int reading, Counters& now) {
    now.xid_events = 0;
    now.nvlinks = 18;
    now.nvlink_errors = now.port_errors = 1000 + reading;
    now.nvlink_recoveries = now.port_losses = now.ports = 4;
    now.port_bits_per_second = 1600e9;
    now.watts_allowed = now.watts_by_default = 700;
    if (rank >= first && rank <= last && reading >= from) now.*counter = value;
  });
}

TEST(Accept, XidEventsLinksPortsAndThePowerLimitCanEachFail) {
  EXPECT_EQ(link_faults(&Counters::xid_events, 0), "");
  EXPECT_EQ(link_faults(&Counters::xid_events, 1), "xid:2 ");
  EXPECT_EQ(link_faults(&Counters::nvlinks, 17, 0), "nvlink:2 ");
  EXPECT_EQ(link_faults(&Counters::nvlinks, 17, 4, 0, 3), "nvlink:0 1 2 3 ");
  EXPECT_EQ(link_faults(&Counters::nvlinks, 0, 0, 0, 3), "nvlink:skipped ");
  EXPECT_EQ(link_faults(&Counters::nvlink_recoveries, 5), "nvlink:2 ");
  EXPECT_EQ(link_faults(&Counters::nvlink_errors, 1200), "nvlink:2 ");
  EXPECT_EQ(link_faults(&Counters::watts_allowed, 500), "power_limit:2 ");
  EXPECT_EQ(link_faults(&Counters::watts_allowed, 500, 0, 0, 3), "power_limit:skipped ");
  EXPECT_EQ(link_faults(&Counters::ports, 3), "infiniband:2 ");
  EXPECT_EQ(link_faults(&Counters::port_losses, 5), "infiniband:2 ");
  EXPECT_EQ(link_faults(&Counters::port_errors, 1200), "infiniband:2 ");
  EXPECT_EQ(link_faults(&Counters::port_bits_per_second, 1400e9, 0, 2, 3), "infiniband:2 3 ");
}

TEST(Accept, EachCounterCanFailItsCheck) {
  EXPECT_EQ(faults_with(&Counters::uncorrected_errors, 3), "ecc:2 ");
  EXPECT_EQ(faults_with(&Counters::corrected_errors, 700), "ecc:2 ");
  EXPECT_EQ(faults_with(&Counters::remapped_rows, 3), "remapped_rows:2 ");
  EXPECT_EQ(faults_with(&Counters::remaps_pending, 1, 0), "remapped_rows:2 ");
  EXPECT_EQ(faults_with(&Counters::remaps_failed, 1, 0), "remapped_rows:2 ");
  EXPECT_EQ(faults_with(&Counters::pcie_width, 8, 0), "pcie:2 ");
  EXPECT_EQ(faults_with(&Counters::pcie_generation, 4, 0), "pcie:2 ");
  EXPECT_EQ(faults_with(&Counters::host_uncorrected_errors, 3), "host_ecc:2 ");
  for (const std::uint64_t reason : {0x8, 0x20, 0x40, 0x80})
    EXPECT_EQ(faults_with(&Counters::throttle_reasons, reason), "throttling:2 ");
}

TEST(Accept, ErrorsOutsideMemoryAreACheckOfTheirOwn) {
  for (const auto counter : {&Counters::link_errors, &Counters::chip_errors}) {
    EXPECT_EQ(counter_faults([&](int rank, int reading, Counters& now) {
                now.link_errors = now.chip_errors = 3;
                if (rank == 1 && reading > 4) now.*counter = 4;
              }),
              "gpu_errors:1 ");
  }
}

TEST(Accept, EccThatIsSwitchedOffDoesNotPass) {
  EXPECT_EQ(counter_faults([](int rank, int, Counters& now) { now.ecc_is_off = rank == 3; }),
            "ecc:skipped ");
}

TEST(Accept, AnAbsentCounterOrALinkThatAllShareIsSkipped) {
  EXPECT_EQ(counter_faults([](int, int, Counters& now) { now = {}; }),
            "ecc:skipped remapped_rows:skipped throttling:skipped host_ecc:skipped pcie:skipped ");
  EXPECT_EQ(counter_faults([](int, int, Counters& now) { now.pcie_width = 8; }), "pcie:skipped ");
  // A GPU that stops answering keeps the error that it had.
  EXPECT_EQ(counter_faults([](int rank, int reading, Counters& now) {
              if (rank == 1 && reading == 6) now.uncorrected_errors = 9;
              if (rank == 1 && reading > 6) now = {};
            }),
            "ecc:1 ");
}

}  // namespace
}  // namespace squall::test
