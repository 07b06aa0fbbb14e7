// Ranks meet in pairs, and trade verified messages of three sizes. They meet the other ranks of
// their host, and then those that have the same place on other hosts. Slow pairs meet again while
// the rest are silent, so that the traffic of others cannot be the cause.

#include <accept/judging/links.hpp>
#include <accept/phases/phase.hpp>
#include <accept/probes.hpp>

#include <squall/math/median.hpp>

namespace squall::accept {
namespace {

constexpr int link_retries = 5;

Arrival meet(const PhaseContext& context, int partner, bool between_hosts, RankPair places) {
  constexpr std::int64_t large_words = 1 << 19;
  const Communicator& comm = context.comm;
  const Copied small = test_link(comm, partner, 1, 20);
  const Copied medium = test_link(comm, partner, 1 << 10, 5);
  const Copied large = test_link(comm, partner, large_words, 8);
  return {.from = partner,
          .to = comm.rank(),
          .between_hosts = between_hosts,
          .places = places,
          .bytes_per_second = 8 * large_words / large.seconds,
          .exchanges_per_second = 1 / small.seconds,
          .corrupt = small.wrong_words + medium.wrong_words + large.wrong_words > 0};
}

/// Collective. Tries the pairs for which `wanted` holds, and returns all arrivals on rank 0.
std::vector<Arrival> try_links(const PhaseContext& context,
                               const std::function<bool(RankPair)>& wanted) {
  const Communicator& comm = context.comm;
  context.begin("links");
  const Communicator host = comm.node();
  std::vector<Arrival> mine;
  for (const bool between_hosts : {false, true}) {
    const Communicator group = between_hosts ? comm.split(host.rank()) : host;
    const std::vector<int> ranks = group.all_gather(comm.rank());
    const int own_rounds = pairing_rounds(group.size());
    const int rounds = comm.max(own_rounds);
    for (int round = 0; round < rounds; ++round) {
      context.begin(between_hosts ? "links between hosts" : "links within a host");
      const int other =
          round < own_rounds ? partner_in_round(group.rank(), group.size(), round) : group.rank();
      if (other == group.rank() || !wanted(ordered(comm.rank(), ranks[other]))) continue;
      const RankPair places = ordered(host.rank(), between_hosts ? host.rank() : other);
      mine.push_back(meet(context, ranks[other], between_hosts, places));
    }
  }
  context.watchdog.begin("comparing the links");
  std::vector<Arrival> all;
  for (const std::vector<Arrival>& theirs : comm.gather(mine))
    all.insert(all.end(), theirs.begin(), theirs.end());
  return all;
}

/// Adds a value for each rank from its links, or from those of one class, if there are any.
void add_link_rate(Findings& findings, const char* name, const Links& links, double Link::* rate,
                   std::optional<bool> between_hosts,
                   const std::function<double(const std::vector<double>&)>& summary) {
  std::vector<std::vector<double>> by_rank(findings.devices.size());
  bool any = false;
  for (const auto& [pair, link] : links) {
    if (between_hosts && link.between_hosts != *between_hosts) continue;
    for (const int rank : {pair.first, pair.second}) by_rank[rank].push_back(link.*rate);
    any = true;
  }
  if (!any) return;
  const bool is_latency = quantity_of(name).rule == "ceiling";
  findings.link_rates.push_back({name, {}});
  for (const auto& rates : by_rank) {
    const double value = rates.empty() ? 0 : summary(rates);
    findings.link_rates.back().by_rank.push_back(is_latency && value > 0 ? 1 / value : value);
  }
}

/// Replaces the findings' rates of links, and returns their names.
std::vector<std::string> set_link_rates(Findings& findings, const Links& links) {
  constexpr auto bandwidth = &Link::bytes_per_second;
  constexpr auto exchanges = &Link::exchanges_per_second;
  // The best link to another host shows what a rank's adapter can do, whatever lies beyond it.
  const auto best = [](const std::vector<double>& rates) { return std::ranges::max(rates); };
  findings.link_rates.clear();
  add_link_rate(findings, "link_bytes_per_second", links, bandwidth, {}, median);
  add_link_rate(findings, "link_exchanges_per_second", links, exchanges, {}, median);
  add_link_rate(findings, "within_host_bytes_per_second", links, bandwidth, false, median);
  add_link_rate(findings, "within_host_latency_seconds", links, exchanges, false, median);
  add_link_rate(findings, "between_hosts_bytes_per_second", links, bandwidth, true, median);
  add_link_rate(findings, "network_bytes_per_second", links, bandwidth, true, best);
  add_link_rate(findings, "network_latency_seconds", links, exchanges, true, best);
  std::vector<std::string> names;
  names.reserve(findings.link_rates.size());
  for (const Rate& rate : findings.link_rates) names.push_back(rate.name);
  return names;
}

}  // namespace

void run_links(const PhaseContext& context) {
  Findings& findings = context.findings;
  if (context.comm.size() == 1) return findings.skip_check("links", "one rank has no links");
  const ScopedTimer timer("links");
  std::vector<Arrival> arrivals;
  Links links;
  LinkJudgement speed;
  const auto try_pairs = [&](const std::function<bool(RankPair)>& wanted) {
    const std::vector<Arrival> latest = try_links(context, wanted);
    arrivals.insert(arrivals.end(), latest.begin(), latest.end());
    findings.set_if_failed("links", blame_corruption(arrivals, findings.devices));
    keep_best(links, latest);
    if (context.judges_speed) speed = judge_link_speed(links, findings.devices, context.floors);
    return set_link_rates(findings, links);
  };
  context.console.line("links");
  context.try_to_meet_limits([&] { return try_pairs([](RankPair) { return true; }); });
  for (int retry = 0; retry < link_retries; ++retry) {
    const auto again = context.comm.broadcast(
        std::vector<RankPair>(speed.slow_pairs.begin(), speed.slow_pairs.end()));
    if (again.empty()) break;
    context.console.line(text("links again, ", again.size(), " slow pairs"));
    try_pairs([&](RankPair pair) { return std::ranges::binary_search(again, pair); });
  }
  if (!context.comm.is_root()) return;

  findings.set_check("links", blame_corruption(arrivals, findings.devices));
  context.add_speed_check("link_speed", speed.blame,
                          speed.thresholds.empty() ? "too few like links to compare" : "");
  findings.thresholds.insert(findings.thresholds.end(), speed.thresholds.begin(),
                             speed.thresholds.end());
  findings.metrics.emplace_back("link_latency_seconds",
                                1 / median(findings.link_rates.at(1).by_rank));
}

}  // namespace squall::accept
