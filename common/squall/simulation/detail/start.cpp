#include <squall/simulation/detail/start.hpp>

#include <squall/simulation/continuation.hpp>
#include <squall/simulation/detail/checkpoint_file.hpp>

namespace squall::detail {
namespace {

/// Loads the state that a branch or a start from a file begins with, and returns its digest.
std::string load_origin(const Simulation& simulation, const RunPlan& plan, Start& start) {
  if (plan.branch.empty()) {
    simulation.hooks.load_initial();
  } else {
    const CheckpointHeader header =
        read_checkpoint_header(plan.branch, simulation.app, simulation.grid.comm());
    require_same_grid(header, plan.branch, simulation.problem, simulation.physics);
    const bool with_particles = plan.restart.empty() && !simulation.particles.is_new;
    start.lacks_tallies = !read_checkpoint_state(plan.branch, simulation, with_particles);
  }
  return digest_text(digest_of(simulation.grid, fields_of(simulation)));
}

}  // namespace

Setup begin_run(const Simulation& simulation, const RunPlan& plan) {
  const SimulationHooks& hooks = simulation.hooks;
  Start start;
  Bits bits = Bits::portable;
  std::optional<CheckpointHeader> header;
  if (const std::string& path = plan.continued(); !path.empty()) {
    header = hooks.header ? *hooks.header
                          : read_checkpoint_header(path, simulation.app, simulation.grid.comm());
    start = {
        header->step, stored_setting(*header, "origin"),
        require_continuable(*header, plan, simulation.problem, simulation.dt, simulation.physics),
        header->run};
    bits = carried_bits(start.carried);
  }
  if (!hooks.has_portable_bits) bits = Bits::of_platform;
  std::unique_ptr<Clock> clock = clock_for(simulation, plan, start, header);
  // A job script repeats its first command with --restart, so a restart may name its origin too.
  if (const std::string source = plan.branch + hooks.initial_file; !source.empty()) {
    const std::string origin = load_origin(simulation, plan, start);
    require(plan.restart.empty() || origin == start.origin, source,
            " is not what the simulation in ", plan.restart, " began with");
    start.origin = origin;
  }
  start.initial_totals = hooks.totals();  // The oldest checkpoints carry none.
  if (!plan.restart.empty()) {
    start.initial_totals = carried_totals(start.carried, start.initial_totals);
    start.lacks_tallies = !read_checkpoint_state(plan.restart, simulation, /*with_particles=*/true);
  }

  Fields problem = simulation.problem;
  if (!start.origin.empty()) problem.emplace_back("origin", start.origin);
  if (start.time_offset != 0) problem.emplace_back("time_offset", start.time_offset);
  Fields carried = lineage_to_carry(bits, start.initial_totals);
  if (hooks.begin) std::ranges::copy(hooks.begin(start), std::back_inserter(carried));
  return {simulation,
          plan,
          start,
          bits,
          problem,
          carried,
          std::move(clock),
          header ? time_recorded_after(*header) : 0};
}

}  // namespace squall::detail
