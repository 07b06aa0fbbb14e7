#include <weather/weather.hpp>

#include <weather/checks/stability_watch.hpp>
#include <weather/io/initial_file.hpp>
#include <weather/io/output_variables.hpp>
#include <weather/io/stored_problem.hpp>
#include <weather/solver/variants.hpp>

#include <squall/app/report/spread.hpp>
#include <squall/math/detail/median.hpp>

#include <fmt/format.h>

namespace squall::weather {
namespace {

/// What a solver gives the time loop.
Simulation simulation_of(const Config& config, Solver& solver) {
  const Problem& p = config.problem;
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
              .attributes = problem_attributes(p),
              .bytes_moved = std::bind_front(&Solver::bytes_moved, &solver),
              .working_bytes = solver.working_bytes(),
              .flops_a_cell_step = p.flops_a_cell_step()}};
}

Result run_once(Config config, const Context& context) {
  Problem& problem = config.problem;
  std::optional<CheckpointHeader> header;
  if (const std::string& path = config.continued(); !path.empty()) {
    header = read_checkpoint_header(path, app_name, context.comm);
    problem.bubbles_wrap = checkpoint_problem(*header, path).bubbles_wrap;
  }
  timer_start("set-up");
  Solver solver(problem, config.kernels, context.comm, context.instance);
  timer_stop("set-up");

  // The oldest checkpoints carry no lineage, but their initial state is the one that the solver
  // has.
  Lineage lineage;
  if (header) {
    const std::optional<Lineage> carried = Lineage::from(header->run);
    lineage = carried ? *carried : Lineage{solver.totals(), Bits::unknown};
  }
  if (!find_variant(config.kernels).portable_bits) lineage.bits = Bits::of_platform;

  StabilityWatch watch(solver);
  Simulation simulation = simulation_of(config, solver);
  simulation.hooks.header = header;
  simulation.hooks.inspect = [&](std::int64_t step) { return watch.look(step); };
  simulation.hooks.begin = [&](const Start& start) {
    problem.origin = start.origin;
    if (!start.origin.empty()) problem.wave = 0;
    if (config.restart.empty()) lineage.initial = solver.totals();
    return lineage.to_carry();
  };
  simulation.check = [&](Result& result) {
    result.checks.push_back(watch.stability());
    judge_state(problem, config, solver, lineage, result);
  };
  const Result result = simulate(simulation, config, context);
  context.console.print(
      fmt::format("d_mass: {:e}\nd_te:   {:e}\n", result.metric("d_mass"), result.metric("d_te")));
  return result;
}

/// Runs a finished problem again without its files. The result gets the speed of the median run.
void repeat(Config config, const Context& context, Result& result) {
  config.output.clear();
  config.checkpoint.clear();
  config.checkpoint_every = 0;
  Context silent = context;
  silent.console = Console(context.comm, /*quiet=*/true);
  std::vector<double> seconds{result.metric("seconds")};
  double differing = 0;
  while (std::ssize(seconds) < config.repeats && !context.should_stop()) {
    const Result again = run_once(config, silent);
    if (again.metric("finished") == 0 && again.verdict() == Verdict::pass) break;  // on request
    differing += again.digest != result.digest ? 1 : 0;
    seconds.push_back(again.metric("seconds"));
  }
  result.checks.push_back(
      Check::at_most("repeats", differing, 0, "some runs have ended with another digest"));
  const double typical = median(seconds);
  for (auto& [name, value] : result.metrics) {
    if (name == "seconds") value = typical;
    if (name.ends_with("_per_second") && typical > 0)
      value = std::get<double>(value) * seconds.front() / typical;
  }
  result.metrics.emplace_back("repeats", std::int64_t{std::ssize(seconds)});
  std::erase_if(result.metrics,
                [](const auto& each) { return each.first == "spread" || each.first == "samples"; });
  add_spread(result.metrics, seconds);
}

}  // namespace

Result run(const Config& config, const Context& context) {
  const ScopedTimer timer("weather");
  Result result = run_once(config, context);
  if (config.repeats > 1 && result.metric("finished") != 0) repeat(config, context, result);
  return result;
}

}  // namespace squall::weather
