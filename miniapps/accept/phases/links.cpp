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

/// Through MPI if `nccl` is null.
Arrival meet(const Communicator& comm, const DeviceMessages* nccl, int partner, bool between_hosts,
             RankPair places) {
  constexpr std::int64_t large_words = 1 << 19;
  const auto test = [&](std::int64_t words, int repeats) {
    return nccl != nullptr ? test_link(comm, *nccl, partner, words, repeats)
                           : test_link(comm, partner, words, repeats);
  };
  const Copied small = test(1, 20);
  const Copied medium = test(1 << 10, 5);
  const double tcp_bytes = tcp_bytes_received();
  const Copied large = test(large_words, 8);
  return {.from = partner,
          .to = comm.rank(),
          .between_hosts = between_hosts,
          .places = places,
          .bytes_per_second = 8 * large_words / large.seconds,
          .exchanges_per_second = 1 / small.seconds,
          .corrupt = small.wrong_words + medium.wrong_words + large.wrong_words > 0,
          .over_tcp = tcp_bytes_received() - tcp_bytes >= 8 * large_words};
}

/// Collective. Tries the pairs for which `wanted` holds, and returns all arrivals on rank 0.
std::vector<Arrival> try_links(const PhaseContext& context, const DeviceMessages* nccl,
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
      mine.push_back(meet(comm, nccl, ranks[other], between_hosts, places));
    }
  }
  context.watchdog.begin("comparing the links");
  std::vector<Arrival> all;
  for (const std::vector<Arrival>& theirs : comm.gather(mine))
    all.insert(all.end(), theirs.begin(), theirs.end());
  return all;
}

/// Adds a value for each rank from its links, or from those of one class, if there are any.
void add_link_rate(Findings& findings, const std::string& name, const Links& links,
                   double Link::* rate, std::optional<bool> between_hosts,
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

/// Replaces those of the findings' rates of links that have this prefix, and returns their names.
std::vector<std::string> set_link_rates(Findings& findings, const std::string& prefix,
                                        const Links& links) {
  constexpr auto bandwidth = &Link::bytes_per_second;
  constexpr auto exchanges = &Link::exchanges_per_second;
  // The best link to another host shows what a rank's adapter can do, whatever lies beyond it.
  const auto best = [](const std::vector<double>& rates) { return std::ranges::max(rates); };
  std::erase_if(findings.link_rates, [&](const Rate& old) { return old.name.starts_with(prefix); });
  if (prefix.empty()) {
    add_link_rate(findings, "link_bytes_per_second", links, bandwidth, {}, median);
    add_link_rate(findings, "link_exchanges_per_second", links, exchanges, {}, median);
    add_link_rate(findings, "between_hosts_bytes_per_second", links, bandwidth, true, median);
  }
  add_link_rate(findings, prefix + "within_host_bytes_per_second", links, bandwidth, false, median);
  add_link_rate(findings, prefix + "within_host_latency_seconds", links, exchanges, false, median);
  add_link_rate(findings, prefix + "network_bytes_per_second", links, bandwidth, true, best);
  add_link_rate(findings, prefix + "network_latency_seconds", links, exchanges, true, best);
  std::vector<std::string> names;
  for (const Rate& rate : findings.link_rates) {
    if (rate.name.starts_with(prefix)) names.push_back(rate.name);
  }
  return names;
}

/// Collective. Adds the checks `links` and `link_speed`, with the prefix `nccl_` for NCCL, and
/// returns all that has arrived.
std::vector<Arrival> check_links(const PhaseContext& context, const DeviceMessages* nccl) {
  Findings& findings = context.findings;
  const std::string prefix = nccl != nullptr ? "nccl_" : "";
  std::vector<Arrival> arrivals;
  Links links;
  LinkJudgement speed;
  const auto try_pairs = [&](const std::function<bool(RankPair)>& wanted) {
    const std::vector<Arrival> latest = try_links(context, nccl, wanted);
    arrivals.insert(arrivals.end(), latest.begin(), latest.end());
    findings.set_if_failed(prefix + "links", blame_corruption(arrivals, findings.devices));
    keep_best(links, latest);
    if (context.judges_speed) speed = judge_link_speed(links, findings.devices, context.floors);
    return set_link_rates(findings, prefix, links);
  };
  context.try_to_meet_limits([&] { return try_pairs([](RankPair) { return true; }); });
  for (int retry = 0; retry < link_retries; ++retry) {
    const auto again = context.comm.broadcast(
        std::vector<RankPair>(speed.slow_pairs.begin(), speed.slow_pairs.end()));
    if (again.empty()) break;
    context.console.line(text("links again, ", again.size(), " slow pairs"));
    try_pairs([&](RankPair pair) { return std::ranges::binary_search(again, pair); });
  }
  if (!context.comm.is_root()) return {};

  findings.set_check(prefix + "links", blame_corruption(arrivals, findings.devices));
  context.add_speed_check(prefix + "link_speed", speed.blame,
                          speed.thresholds.empty() ? "too few like links to compare" : "");
  for (Fields& row : speed.thresholds) {
    row.at(0).second = prefix + "link_speed";
    findings.thresholds.push_back(row);
  }
  return arrivals;
}

}  // namespace

void run_links(const PhaseContext& context) {
  Findings& findings = context.findings;
  if (context.comm.size() == 1) return findings.skip_check("links", "one rank has no links");
  const ScopedTimer timer("links");
  context.console.line("links");
  check_links(context, nullptr);
  if (!context.comm.is_root()) return;
  findings.metrics.emplace_back("link_latency_seconds",
                                1 / median(findings.link_rates.at(1).by_rank));
}

void run_nccl_links(const PhaseContext& context, const DeviceMessages& nccl) {
  const std::vector<Arrival> arrivals = check_links(context, &nccl);
  const bool has_better_way = context.comm.any(has_rdma_adapter());
  const auto [blame, caveat] = judge_tcp(arrivals, has_better_way);
  if (!caveat.empty()) return context.findings.skip_check("nccl_network", caveat);
  context.findings.set_check("nccl_network", blame, Verdict::slow);
}

}  // namespace squall::accept
