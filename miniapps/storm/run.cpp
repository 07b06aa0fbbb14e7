#include <storm/storm.hpp>

#include <atmosphere/sounding_file.hpp>
#include <storm/checks/checks.hpp>
#include <storm/checks/forecast.hpp>
#include <storm/checks/noise.hpp>
#include <storm/checks/watch.hpp>
#include <storm/io/output_variables.hpp>

#include <squall/simulation/run.hpp>

namespace squall::storm {
namespace {

/// Under the names that checkpoints have.
std::vector<StateField> named_state(const Solver& solver) {
  std::vector<std::string> names{"rho", "rho_theta", "rho_w", "rho_v", "rho_u"};
  for (const Species& each : species_of(solver.problem())) names.push_back(text("rho_", each.name));
  names.emplace_back("rain");
  std::vector<StateField> state;
  for (const FieldView* const field : solver.state())
    state.push_back({field, {names.at(state.size())}});
  return state;
}

/// What a solver gives the time loop.
Simulation simulation_of(const Config& config, Solver& solver, const Swaths& swaths,
                         const Parcels* parcels) {
  const Problem& p = config.problem;
  Simulation simulation{.app = app_name,
                        .grid = solver.grid(),
                        .problem = config.fields(),
                        .dt = p.dt,
                        .state = named_state(solver),
                        .physics = Config::physics(),
                        .title = p.name,
                        .output = output_of(solver, swaths, parcels),
                        .hooks = {.reset = std::bind_front(&Solver::set_initial_state, &solver),
                                  .totals = [&solver] { return conserved_totals(solver); },
                                  .has_portable_bits = config.kernels == "tuned",
                                  .working_bytes = solver.bytes()}};
  if (!p.sounding.empty())
    simulation.hooks.attributes = {{"squall_sounding", sounding_text(p.sounding)}};
  simulation.tallies = swaths.fields();
  if (parcels == nullptr) return simulation;
  simulation.particles = {
      .set = &parcels->set(), .name = "parcel", .is_new = config.release.is_new};
  for (const OutputField& field : sampled_fields(p))
    simulation.particles.samples.push_back(
        {field.info, std::bind_front(&Parcels::sample, parcels, field.quantity)});
  return simulation;
}

/// They cost a few per cent of a step, so a run keeps them only if a file will hold them.
bool keeps_swaths(const RunPlan& plan) {
  const auto is_written = [&](const VariableInfo& swath) {
    return plan.variables.empty() || plan.names_field(swath.name);
  };
  return !plan.checkpoint.empty() ||
         (!plan.output.empty() && std::ranges::any_of(Swaths::variables(), is_written));
}

}  // namespace

Result run(const Config& config, const Context& context) {
  const ScopedTimer timer("storm");
  const Variant& variant = find_variant(config.kernels);
  timer_start("set-up");
  Solver solver(config.problem, variant, context.comm, context.instance);
  const Swaths swaths(solver);
  const bool has_swaths = keeps_swaths(config);
  const auto parcels =
      config.release.count > 0 ? std::make_unique<Parcels>(solver, config.release) : nullptr;
  if (parcels && config.release.is_new) parcels->release(config.release);
  const Indices indices = indices_of(config.problem);
  timer_stop("set-up");

  Watch watch(solver);
  NoiseWatch noise(solver);
  Start start;
  double bytes_a_cell = 0;
  double simulated = 0;
  Simulation simulation = simulation_of(config, solver, swaths, parcels.get());
  SimulationHooks& hooks = simulation.hooks;
  hooks.advance = [&](std::int64_t first, std::int64_t count, double dt) {
    for (std::int64_t step = first; step < first + count; ++step) {
      const double time = start.time_offset + static_cast<double>(step) * config.problem.dt;
      solver.step(dt, time);
      if (has_swaths) swaths.update();
      if (parcels) parcels->step(dt);
      watch.after_step(step + 1);
      bytes_a_cell +=
          variant.bytes_a_cell_step(config.problem, solver.is_moist(), solver.frame_at(time));
    }
    simulated += static_cast<double>(count) * dt;
  };
  hooks.inspect = [&](std::int64_t /*step*/) {
    const Health health = watch.inspect();
    if (health.is_good()) noise.look();
    return health;
  };
  hooks.looks_healthy = [&] { return watch.looks_healthy(); };
  hooks.bytes_moved = [&] { return bytes_a_cell * config.problem.cell_count(); };
  hooks.begin = [&](const Start& found) {
    start = found;
    if (has_swaths && start.lacks_tallies)
      context.notes.assumed("the swaths begin now, since ", config.continued(), " has none");
    if (has_swaths) swaths.update();
    if (parcels) parcels->start();
    return Fields();
  };
  simulation.check = [&](Result& result) {
    const double seconds = result.metric("seconds");
    result.metrics.insert(result.metrics.end(),
                          {{"simulated_per_second", seconds > 0 ? simulated / seconds : 0},
                           {"courant", watch.courant()}});
    result.checks.push_back(watch.stability());
    result.checks.push_back(noise.check());
    judge_totals(solver, start.initial_totals, result);
    result.checks.push_back(watch.positivity());
    if (parcels) judge_parcels(*parcels, result);
    describe_storm(solver, indices, result, context.console);
    const bool is_branch = !start.origin.empty();
    (config.problem.wave != 0 ? judge_wave : judge_by_literature)(solver, is_branch, result);
  };
  Run run(simulation, config, context);
  context.console.line(indices_text(indices));
  run.step_to_end();
  return run.finish();
}

}  // namespace squall::storm
