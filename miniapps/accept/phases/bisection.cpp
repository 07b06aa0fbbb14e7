// Every rank of one half of the hosts trades messages with a rank of the other half, all at once.
// A spine that is too thin then shows, although each link has its full speed when it is alone.

#include <accept/judging/links.hpp>
#include <accept/phases/phase.hpp>
#include <accept/probes.hpp>

namespace squall::accept {

void run_bisection(const PhaseContext& context) {
  constexpr std::int64_t words = 1 << 20;
  const Communicator& comm = context.comm;
  Findings& findings = context.findings;
  const std::vector<int> partners = comm.broadcast(partners_across_cut(findings.devices));
  const auto pairs = static_cast<double>(comm.size() - std::ranges::count(partners, -1)) / 2;
  if (pairs == 0) return findings.skip_check("bisection", "one host has no network to cut");
  const ScopedTimer timer("bisection");
  context.console.line("all pairs across the middle");
  const int partner = partners[comm.rank()];
  const Communicator paired = comm.split(partner >= 0 ? 1 : 0);
  const auto hosts_a_side = comm.broadcast(findings.inventory.size() / 2);

  bool corrupt = false;
  context.measure_to_limits("links across the middle", [&] {
    const Copied copied = partner >= 0 ? test_link(comm, partner, words, 5, &paired) : Copied{0, 0};
    corrupt = corrupt || copied.wrong_words > 0;
    const double bytes = 8 * words * pairs / static_cast<double>(hosts_a_side);
    return Fields{{"bisection_bytes_per_second", bytes / comm.max(copied.seconds)}};
  });
  const std::string what = text("under full load, a message from rank ", partner, " to rank ",
                                comm.rank(), " was corrupted");
  Blame blame;
  for (const auto& [rank, reason] : context.gather_suspects(corrupt, what))
    blame.doubts.push_back(
        {reason, {std::min(rank, partners[rank]), std::max(rank, partners[rank])}});
  findings.set_check("bisection", blame);
}

}  // namespace squall::accept
