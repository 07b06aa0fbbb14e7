// One weather run over all ranks. Its grid grows with the ranks, but its answer is still known: it
// repeats a small problem side by side, once for each rank, with halos between the copies. So each
// rank's part must end exactly as a run on its own does.

#include <accept/phases/phase.hpp>

#include <weather/problem/windy_collision.hpp>
#include <weather/solver/solver.hpp>

#include <squall/timer/timer.hpp>

namespace squall::accept {
namespace {

/// An error spreads to the neighbours, so it names a host only if it has stayed within that.
Blame blame_spread_error(const Found& differing, const Findings& findings) {
  if (differing.empty()) return {};
  const std::vector<int> known = findings.suspects(Verdict::wrong);
  if (!known.empty()) return {.doubts = {{"the suspects of other checks explain this", known}}};
  if (on_one_host(differing, findings.devices)) return {differing};
  Doubt doubt{"the parts of several hosts differ from a run on its own"};
  for (const auto& [rank, reason] : differing) doubt.ranks.push_back(rank);
  return {.doubts = {doubt}};
}

}  // namespace

void run_coupled(const PhaseContext& context) {
  using weather::Form, weather::Solver, weather::Variable, weather::variables;
  constexpr std::int64_t steps = 40;
  const ScopedTimer timer("coupled");
  const Communicator& comm = context.comm;
  context.console.line("coupled run");
  context.begin("coupled run");

  const weather::Problem single = weather::windy_collision(256, 64);
  const weather::Problem joined = weather::side_by_side(single, comm.size());
  Solver own(single, "tuned", Communicator(MPI_COMM_SELF));
  Solver all(joined, "tuned", comm);
  require(all.block().z.parts == 1, "the coupled run expects one row of blocks");
  const Interval rows{0, single.nz};
  const auto field = [&](const Solver& solver, int v) {
    return solver.get_rows(Variable(v), Form::conserved, rows);
  };
  for (int v = 0; v < variables; ++v) all.set_rows(Variable(v), rows, field(own, v));

  own.advance(0, 2 * steps, single.dt());
  comm.barrier();
  const double seconds =
      comm.max(timed("coupled steps", [&] { all.advance(0, 2 * steps, joined.dt()); }));
  bool differs = false;
  for (int v = 0; v < variables; ++v) differs = differs || field(all, v) != field(own, v);

  Findings& findings = context.findings;
  const Found found = context.gather_suspects(differs, "its part differs from a run on its own");
  findings.metrics.emplace_back("coupled_cell_steps_per_second",
                                static_cast<double>(joined.nx * joined.nz * steps) / seconds);
  findings.set_check("coupled", blame_spread_error(found, findings));
}

}  // namespace squall::accept
