#include <accept/campaign.hpp>

#include <accept/probes.hpp>

#include <squall/app/stop_signal.hpp>
#include <squall/pool/device_pool.hpp>

#include <fmt/format.h>

namespace squall::accept {
namespace {

/// A slow rank is run again this often, and is a suspect only if its best run is still slow.
constexpr int confirmations = 3;

/// What the ranks got wrong in one workload, by the mini-app's own checks or by their digests.
template <class Rows>
void add_wrong(std::map<int, std::string>& wrong, const Rows& rows, int workload,
               std::optional<std::uint64_t> known) {
  std::vector<std::uint64_t> digests;
  digests.reserve(rows.size());
  for (int rank = 0; rank < std::ssize(rows); ++rank)
    digests.push_back(rows[rank][workload].digest);
  for (const auto& [rank, reason] : find_dissenters(digests, known))
    wrong.emplace(rank, workload_names[workload] + (" has " + reason));
  for (int rank = 0; rank < std::ssize(rows); ++rank) {
    if (!rows[rank][workload].sound)
      wrong.emplace(rank, text(workload_names[workload], " fails its own checks"));
  }
}

template <class Rows>
void add_unsteady(std::map<int, std::string>& wrong, const Rows& rows, const Rows& earlier) {
  for (int rank = 0; rank < std::ssize(rows); ++rank) {
    for (int w = 0; w < copy_rate; ++w) {
      if (rows[rank][w].digest != earlier[rank][w].digest)
        wrong.emplace(rank, text(workload_names[w], " gives another digest when it is repeated"));
    }
  }
}

template <class Rows> void keep_best(std::vector<Rates>& rates, const Rows& rows) {
  for (std::size_t rank = 0; rank < rates.size(); ++rank) {
    for (int w = 0; w < workloads; ++w)
      rates[rank][w] = std::max(rates[rank][w], rows[rank][w].rate);
  }
}

}  // namespace

Campaign::Campaign(Terms terms, const Communicator& comm, const Console& console,
                   Watchdog& watchdog, Findings& findings)
    : terms_(std::move(terms)),
      comm_(comm),
      console_(console),
      watchdog_(watchdog),
      findings_(findings) {
  findings_.rates.resize(findings_.devices.size());
}

bool Campaign::interrupted() { return comm_.any(StopSignal::received()); }

Found Campaign::ranks_where(bool condition, const std::string& reason) const {
  Found found;
  const std::vector<std::string> reasons = comm_.gather(condition ? reason : "");
  for (int rank = 0; rank < std::ssize(reasons); ++rank) {
    if (!reasons[rank].empty()) found.emplace_back(rank, reasons[rank]);
  }
  return found;
}

std::vector<Campaign::Row> Campaign::run_alone(std::uint64_t seed) {
  Row row;
  for (int w = 0; w < workloads; ++w) {
    watchdog_.check_in(workload_names[w], true);
    row[w] = measure(terms_.plan, Metric(w), seed, Communicator(MPI_COMM_SELF), terms_.path);
  }
  watchdog_.check_in("comparison", false);
  return comm_.all_gather(row);
}

Found Campaign::slow_beside_peers(const std::vector<Rates>& rates, int first_metric, int end_metric,
                                  double gap) const {
  std::map<int, std::string> slow;
  for (const auto& [kind, ranks] : group_by_kind(findings_.devices)) {
    for (int m = first_metric; m < end_metric; ++m) {
      for (const auto& [rank, share] : find_slow(rates, ranks, Metric(m), gap)) {
        slow[rank] += fmt::format("{}{} is {:.0f}% of the median", slow[rank].empty() ? "" : ", ",
                                  metric_names[m], 100 * share);
      }
    }
  }
  return {slow.begin(), slow.end()};
}

Found Campaign::slow_beside_baseline() const {
  std::map<int, std::string> slow;
  for (int rank = 0; rank < std::ssize(findings_.devices) && !terms_.baseline.empty(); ++rank) {
    for (int w = 0; w < workloads; ++w) {
      const double share =
          findings_.rates[rank][w] / terms_.baseline.at(kind_of(findings_.devices[rank]))[w];
      if (share >= 1 - device_gap) continue;
      slow[rank] += fmt::format("{}{} is {:.0f}% of the baseline", slow[rank].empty() ? "" : ", ",
                                metric_names[w], 100 * share);
    }
  }
  return {slow.begin(), slow.end()};
}

void Campaign::conclude_speed(const std::string& check, const Found& found, bool needs_peers) {
  std::size_t unjudged = 0;
  for (const auto& [kind, ranks] : group_by_kind(findings_.devices))
    unjudged += needs_peers && ranks.size() < least_peers ? ranks.size() : 0;
  const std::string too_few = text("too few peers: ", unjudged, " of ", findings_.devices.size(),
                                   " ranks are not among ", least_peers, " like devices");
  if (!terms_.speed_not_judged.empty() || (unjudged > 0 && found.empty())) {
    findings_.checks.push_back(
        Check::skipped(check, terms_.speed_not_judged.empty() ? too_few : terms_.speed_not_judged));
  } else {
    findings_.conclude(check, found, Verdict::slow);
  }
}

void Campaign::screen() {
  const ScopedTimer timer("screening");
  std::map<int, std::string> wrong;
  std::map<int, std::string> unsteady;
  std::vector<Row> first;
  const auto looks_slow = [&] {
    return terms_.speed_not_judged.empty() &&
           !(slow_beside_peers(findings_.rates, 0, workloads, device_gap).empty() &&
             slow_beside_baseline().empty());
  };
  // Every rank takes part in a second look, so that the suspect meets the same load as before.
  for (int round = 0;
       round < 2 || (round < 2 + confirmations && agree(looks_slow()) && !interrupted()); ++round) {
    console_.line(round < 2 ? text("screening, run ", round + 1)
                            : "screening again, to confirm a slow rank");
    const std::vector<Row> rows = run_alone(0);
    if (!comm_.is_root()) continue;
    if (round == 0) first = rows;
    keep_best(findings_.rates, rows);
    for (int w = 0; w < copy_rate; ++w) add_wrong(wrong, rows, w, terms_.plan.digests[w]);
    add_unsteady(unsteady, rows, first);
  }
  for (int w = 0; w < copy_rate && comm_.is_root(); ++w) findings_.digest += first[0][w].digest;
  findings_.conclude("answers", {wrong.begin(), wrong.end()});
  findings_.conclude("repeats", {unsteady.begin(), unsteady.end()});
  conclude_speed("speed", slow_beside_peers(findings_.rates, 0, workloads, device_gap), true);
  if (!terms_.baseline.empty()) conclude_speed("baseline", slow_beside_baseline(), false);
}

void Campaign::check_memory(double share) {
  const ScopedTimer timer("memory");
  pool_trim();
  const Communicator node = comm_.node();
  const std::vector<std::size_t> devices =
      node.all_gather(std::hash<std::string>()(device_info().bus_id));
  const auto sharers =
      static_cast<double>(std::count(devices.begin(), devices.end(), devices[node.rank()]));
  const double bytes = share * static_cast<double>(available_device_bytes()) / sharers;
  console_.line("memory patterns on " + bytes_text(bytes));
  watchdog_.check_in("memory", true);
  const std::int64_t wrong = test_memory(bytes, comm_.rank());
  pool_trim();
  watchdog_.check_in("comparison", false);
  findings_.conclude("memory", ranks_where(wrong > 0, text(wrong, " words of ", bytes_text(bytes),
                                                           " read back wrong")));
  findings_.metrics.emplace_back("memory_bytes_tested", comm_.sum(bytes));
}

void Campaign::check_links() {
  if (comm_.size() == 1)
    return findings_.checks.push_back(Check::skipped("links", "one rank has no links"));
  const ScopedTimer timer("links");
  constexpr std::int64_t large = 1 << 19;
  const std::vector<int> distances = link_distances(comm_.size());
  std::vector<BadMessage> bad;
  const auto slow = [&] {
    return slow_beside_peers(findings_.rates, link_bandwidth, link_rate + 1, link_gap);
  };
  for (int round = 0; round == 0 || (round <= confirmations &&
                                     agree(terms_.speed_not_judged.empty() && !slow().empty()));
       ++round) {
    console_.line(text("links, in ", distances.size(), " rounds"));
    std::vector<double> bandwidths;
    std::vector<double> exchanges;
    for (const int distance : distances) {
      watchdog_.check_in("links", false);
      const LinkResult small = test_link(comm_, terms_.path, distance, 1, 20);
      const LinkResult medium = test_link(comm_, terms_.path, distance, 1 << 10, 5);
      const LinkResult big = test_link(comm_, terms_.path, distance, large, 8);
      exchanges.push_back(1 / small.seconds);
      bandwidths.push_back(8 * large / big.seconds);
      for (const auto& [to, unused] :
           ranks_where(small.corrupt || medium.corrupt || big.corrupt, "corrupt")) {
        bad.push_back({(to + comm_.size() - distance) % comm_.size(), to});
      }
    }
    // A bad link slows the healthy rank at its other end in one round, but its own rank in most.
    const auto all = comm_.all_gather(std::array{median(bandwidths), median(exchanges)});
    for (std::size_t rank = 0; rank < findings_.rates.size(); ++rank) {
      for (int m = 0; m < 2; ++m)
        findings_.rates[rank][link_bandwidth + m] =
            std::max(findings_.rates[rank][link_bandwidth + m], all[rank][m]);
    }
  }
  findings_.conclude("links", blame_links(bad));
  conclude_speed("link_speed", slow(), true);
}

void Campaign::check_coupled() {
  const ScopedTimer timer("coupled");
  console_.line("coupled run");
  watchdog_.check_in("coupled run", false);
  const Coupled coupled = run_coupled(comm_, terms_.path);
  const Found found = ranks_where(!coupled.agrees, "its part differs from a run on its own");
  findings_.metrics.emplace_back("coupled_cell_steps_per_second", coupled.rate);
  // An error spreads to the neighbours, so they are named only if nobody else explains it.
  if (findings_.result().verdict() != Verdict::wrong) return findings_.conclude("coupled", found);
  findings_.checks.push_back(Check::at_most("coupled", static_cast<double>(found.size()), 0,
                                            "the suspects above explain this"));
}

void Campaign::check_storage() {
  const ScopedTimer timer("storage");
  console_.line("parallel write and read-back");
  watchdog_.check_in("storage", false);
  const Storage storage =
      test_storage(comm_, static_cast<std::int64_t>(terms_.plan.copy_bytes / 256));
  findings_.conclude("storage",
                     ranks_where(!storage.intact, "it read back other data than was written"));
  findings_.metrics.insert(findings_.metrics.end(), {{"write_bytes_per_second", storage.write_rate},
                                                     {"read_bytes_per_second", storage.read_rate}});
}

void Campaign::soak(double seconds) {
  const ScopedTimer timer("soak");
  const Stopwatch watch;
  std::map<int, std::string> wrong;
  // The drift is from the best of the first three rounds to the best of the last three.
  std::vector<Rates> before(findings_.devices.size());
  std::vector<std::vector<Row>> late;
  std::int64_t rounds = 0;
  do {
    // Each seed is run twice, so that even a lone rank has something to be compared with.
    const std::vector<Row> rows = run_alone(1 + rounds / 2);
    const bool repeated = rounds++ % 2 == 1;
    if (!comm_.is_root()) continue;
    for (int w = 0; w < copy_rate; ++w) add_wrong(wrong, rows, w, std::nullopt);
    if (repeated) add_unsteady(wrong, rows, late.back());
    if (rounds <= 3) keep_best(before, rows);
    late.push_back(rows);
    if (late.size() > 3) late.erase(late.begin());
    console_.line(fmt::format("soak round {}, {:.0f} of {:.0f} s: {} ranks wrong", rounds,
                              watch.seconds(), seconds, wrong.size()));
  } while (agree(watch.seconds() < seconds) && !interrupted());

  std::vector<Rates> after(before.size());
  for (const auto& rows : late) keep_best(after, rows);
  findings_.metrics.emplace_back("soak_rounds", rounds);
  for (int w = 0; w < workloads && comm_.is_root(); ++w) {
    std::vector<double> drifts;
    drifts.reserve(after.size());
    for (std::size_t rank = 0; rank < after.size(); ++rank)
      drifts.push_back(after[rank][w] / before[rank][w] - 1);
    findings_.metrics.emplace_back(text(workload_names[w], "_drift"), median(drifts));
    findings_.metrics.emplace_back(text(workload_names[w], "_worst_drift"),
                                   *std::min_element(drifts.begin(), drifts.end()));
  }
  findings_.conclude("soak_answers", {wrong.begin(), wrong.end()});
  conclude_speed("soak_speed", slow_beside_peers(after, 0, workloads, device_gap), true);
}

}  // namespace squall::accept
