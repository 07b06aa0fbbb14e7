// Each rank sends verified messages of three sizes to several others.

#include <accept/judging/detectors.hpp>
#include <accept/judging/speed.hpp>
#include <accept/phases/phase.hpp>
#include <accept/probes.hpp>

#include <squall/math/median.hpp>
#include <squall/timer/timer.hpp>

namespace squall::accept {
namespace {

/// Tries each distance once. Returns the rates on rank 0, and adds the corrupt messages to `bad`.
Rates exchange_messages(const PhaseContext& context, std::vector<BadMessage>& bad) {
  constexpr std::int64_t large_words = 1 << 19;
  const Communicator& comm = context.comm;
  const std::vector<int> distances = link_distances(comm.size());
  context.console.line(text("links, in ", distances.size(), " rounds"));
  std::vector<double> bandwidths;
  std::vector<double> exchanges;
  for (const int distance : distances) {
    context.watchdog.report_progress("links", /*alone=*/false);
    const LinkResult small = test_link(comm, context.halo_path, distance, 1, 20);
    const LinkResult medium = test_link(comm, context.halo_path, distance, 1 << 10, 5);
    const LinkResult large = test_link(comm, context.halo_path, distance, large_words, 8);
    exchanges.push_back(1 / small.seconds);
    bandwidths.push_back(8 * large_words / large.seconds);
    const bool corrupt = small.corrupt || medium.corrupt || large.corrupt;
    for (const auto& [to, reason] : context.gather_suspects(corrupt, "corrupt"))
      bad.push_back({(to + comm.size() - distance) % comm.size(), to});
  }
  // A bad link slows the healthy rank at its other end in one round, but its own rank in most.
  return {{"link_bytes_per_second", comm.gather(median(bandwidths))},
          {"link_exchanges_per_second", comm.gather(median(exchanges))}};
}

}  // namespace

void run_links(const PhaseContext& context) {
  Findings& findings = context.findings;
  if (context.comm.size() == 1) return findings.skip_check("links", "one rank has no links");
  const ScopedTimer timer("links");
  std::vector<BadMessage> bad;
  Found slow;
  int reruns = 0;
  do {
    keep_best(findings.link_rates, exchange_messages(context, bad));
    slow = slow_beside_peers(findings.devices, findings.link_rates, link_gap);
  } while (reruns++ < confirmations && context.broadcast(context.judges_speed && !slow.empty()));
  findings.add_check("links", blame_links(bad));
  context.add_speed_check("link_speed", slow, lack_of_peers(findings.devices));
  findings.metrics.emplace_back("link_latency_seconds",
                                1 / median(findings.link_rates.back().by_rank));
}

}  // namespace squall::accept
