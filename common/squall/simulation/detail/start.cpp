#include <squall/simulation/detail/start.hpp>

#include <squall/simulation/continuation.hpp>
#include <squall/simulation/detail/checkpoint_file.hpp>

namespace squall::detail {
namespace {

/// Loads the state that a branch or a start from a file begins with, and returns its digest.
std::string load_origin(const Simulation& simulation, const RunPlan& plan) {
  if (plan.branch.empty()) {
    simulation.hooks.load_initial();
  } else {
    const CheckpointHeader header =
        read_checkpoint_header(plan.branch, simulation.app, simulation.grid.comm());
    require_same_grid(header, plan.branch, simulation.problem, simulation.physics);
    read_checkpoint_state(plan.branch, simulation);
  }
  return digest_text(digest_of(simulation.grid, fields_of(simulation)));
}

}  // namespace

Run begin_run(const Simulation& simulation, const RunPlan& plan) {
  Start start;
  double earliest_record = 0;
  if (const std::string& path = plan.continued(); !path.empty()) {
    const CheckpointHeader header =
        simulation.hooks.header
            ? *simulation.hooks.header
            : read_checkpoint_header(path, simulation.app, simulation.grid.comm());
    start = {
        header.step, stored_setting(header, "origin"),
        require_continuable(header, plan, simulation.problem, simulation.dt, simulation.physics),
        header.run};
    earliest_record = time_recorded_after(header);
  }
  const Schedule schedule(plan, simulation.dt, start.time_offset);
  require(schedule.steps() <= Schedule::most_steps, "a time of ", plan.time,
          " s would take more than the limit of ", Schedule::most_steps, " steps");
  // A job script repeats its first command with --restart, so a restart may name its origin too.
  if (const std::string source = plan.branch + simulation.hooks.initial_file; !source.empty()) {
    const std::string origin = load_origin(simulation, plan);
    require(plan.restart.empty() || origin == start.origin, source,
            " is not what the simulation in ", plan.restart, " began with");
    start.origin = origin;
  }
  if (!plan.restart.empty()) read_checkpoint_state(plan.restart, simulation);

  Fields problem = simulation.problem;
  if (!start.origin.empty()) problem.emplace_back("origin", start.origin);
  if (start.time_offset != 0) problem.emplace_back("time_offset", start.time_offset);
  const Fields carried = simulation.hooks.begin ? simulation.hooks.begin(start) : Fields();
  return {simulation, plan, start, problem, carried, schedule, earliest_record};
}

}  // namespace squall::detail
