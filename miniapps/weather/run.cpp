#include <weather/weather.hpp>

#include <weather/checks/stability_watch.hpp>
#include <weather/io/initial_file.hpp>
#include <weather/io/output_variables.hpp>
#include <weather/io/stored_problem.hpp>
#include <weather/solver/variants.hpp>

#include <fmt/format.h>

namespace squall::weather {
namespace {

/// What a solver gives the time loop.
Simulation simulation_of(const Config& config, Solver& solver) {
  const Problem& p = solver.problem();
  const FieldList state = solver.state();
  return {.app = app_name,
          .grid = solver.grid(),
          .problem = p.fields(),
          .dt = p.dt(),
          .state = {{state[rho], {"rho"}},
                    {state[rho_u], {"rho_u"}},
                    {state[rho_w], {"rho_w"}},
                    {state[rho_theta], {"rho_theta"}}},
          .physics = Problem::physics(),
          .title = p.name,
          .output = output_of(solver),
          .hooks = {
              .advance = std::bind_front(&Solver::advance, &solver),
              .parts_a_step = 2,
              .looks_healthy = std::bind_front(&Solver::looks_healthy, &solver),
              .reset = std::bind_front(&Solver::set_initial_state, &solver),
              .initial_file = config.initial,
              .load_initial =
                  [&] {
                    InitialFile(solver.comm(), config.initial, config.initial_record).load(solver);
                  },
              .totals = [&solver] { return conserved_totals(solver); },
              .has_portable_bits = find_variant(config.kernels).portable_bits,
              .attributes = problem_attributes(p),
              .bytes_moved = std::bind_front(&Solver::bytes_moved, &solver),
              .working_bytes = solver.working_bytes(),
              .flops_a_cell_step = p.flops_a_cell_step()}};
}

}  // namespace

Result run(const Config& config, const Context& context) {
  const ScopedTimer timer("weather");
  Problem problem = config.problem;
  std::optional<CheckpointHeader> header;
  if (const std::string& path = config.continued(); !path.empty()) {
    header = read_checkpoint_header(path, app_name, context.comm);
    problem.bubbles_wrap = checkpoint_problem(*header, path).bubbles_wrap;
  }
  timer_start("set-up");
  Solver solver(problem, config.kernels, context.comm, context.instance);
  timer_stop("set-up");

  NamedTotals initial;
  StabilityWatch watch(solver);
  Simulation simulation = simulation_of(config, solver);
  simulation.hooks.header = header;
  simulation.hooks.inspect = [&](std::int64_t step) { return watch.look(step); };
  simulation.hooks.begin = [&](const Start& start) {
    problem.origin = start.origin;
    if (!start.origin.empty()) problem.wave = 0;
    initial = start.initial_totals;
    return Fields();
  };
  simulation.check = [&](Result& result) {
    result.checks.push_back(watch.stability());
    judge_state(problem, config.benchmark, solver, initial, result);
  };
  const Result result = simulate(simulation, config, context);
  context.console.print(
      fmt::format("d_mass: {:e}\nd_te:   {:e}\n", result.metric("d_mass"), result.metric("d_te")));
  return result;
}

}  // namespace squall::weather
