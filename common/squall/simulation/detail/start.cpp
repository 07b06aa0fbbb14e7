#include <squall/simulation/detail/start.hpp>

#include <squall/simulation/detail/checkpoint_file.hpp>
#include <squall/simulation/identity.hpp>

#include <limits>

namespace squall::detail {
namespace {

void require_same_problem(const Simulation& simulation, const CheckpointHeader& header,
                          const std::string& path, bool physics_too) {
  const std::string own = identity_of(simulation.problem);
  const std::vector<std::string> past{"origin", "time_offset"};
  std::vector<std::string> free = simulation.physics;
  free.insert(free.end(), past.begin(), past.end());
  const std::string fixed = difference_between(header.identity, own, free);
  require(fixed.empty(), "the checkpoint ", path, " is of another grid or problem: ", fixed);
  if (!physics_too) return;
  const std::string physics = difference_between(header.identity, own, past);
  require(physics.empty(), "the checkpoint ", path, " is of another grid or problem: ", physics,
          "; to go on with other physics, use --branch in place of --restart");
  require(header.dt == 0 || header.dt == simulation.dt, "the checkpoint ", path,
          " has another time step; to go on with this one, use --branch in place of --restart");
}

/// What the plan's checkpoint says of the start.
Start start_of_checkpoint(const Simulation& simulation, const RunPlan& plan) {
  const std::string& path = plan.continued();
  const CheckpointHeader header =
      simulation.hooks.header
          ? *simulation.hooks.header
          : read_checkpoint_header(path, simulation.app, simulation.grid.comm());
  require_same_problem(simulation, header, path, /*physics_too=*/!plan.restart.empty());
  const Settings stored({}, settings_of_identity(header.identity, path), "");
  constexpr double largest = std::numeric_limits<double>::max();
  Start start{header.step, stored.string("origin"),
              stored.real("time-offset", 0, -largest, largest), header.run};
  if (plan.restart.empty())
    start.time_offset += static_cast<double>(header.step) * (header.dt - simulation.dt);
  require(header.step <= Schedule(plan, simulation.dt, start.time_offset).whole_steps(),
          "the checkpoint ", path, " is at step ", header.step,
          ", past the end of this run; --time and --steps count from the start of the simulation");
  return start;
}

/// Loads the state that a branch or a start from a file begins with, and returns its digest.
std::string load_origin(const Simulation& simulation, const RunPlan& plan) {
  if (plan.branch.empty()) {
    simulation.hooks.load_initial();
  } else {
    const CheckpointHeader header =
        read_checkpoint_header(plan.branch, simulation.app, simulation.grid.comm());
    require_same_problem(simulation, header, plan.branch, /*physics_too=*/false);
    read_checkpoint_state(plan.branch, simulation);
  }
  return digest_text(digest_of(simulation.grid, fields_of(simulation)));
}

}  // namespace

Run begin_run(const Simulation& simulation, const RunPlan& plan) {
  Start start = plan.continued().empty() ? Start() : start_of_checkpoint(simulation, plan);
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
  return {simulation, plan, start, problem, carried, schedule};
}

}  // namespace squall::detail
