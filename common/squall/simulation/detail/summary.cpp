#include <squall/simulation/detail/summary.hpp>

#include <squall/app/report/spread.hpp>
#include <squall/math/digest.hpp>

#include <cmath>

namespace squall::detail {
namespace {

void add_speed(const Setup& run, const Integrator& integrator, Result& result) {
  const SimulationHooks& hooks = run.simulation.hooks;
  double bytes_a_cell = 0;  // to read and write the state once
  for (const StateField& each : run.simulation.state)
    bytes_a_cell += each.field->is_single ? 8 : 16;
  const double cell_steps =
      run.grid().cells() * static_cast<double>(run.clock->step() - run.start.step);
  const double seconds = integrator.seconds();
  const auto rate = [&](double amount) { return seconds > 0 ? amount / seconds : 0; };
  const double bytes = hooks.bytes_moved ? hooks.bytes_moved() : bytes_a_cell * cell_steps;
  result.metrics.insert(result.metrics.end(), {{"cell_steps_per_second", rate(cell_steps)},
                                               {"bytes_per_second", rate(bytes)}});
  if (hooks.flops_a_cell_step > 0)
    result.metrics.emplace_back("flops_per_second", rate(hooks.flops_a_cell_step * cell_steps));
  if (const auto launches = integrator.launches())
    result.metrics.emplace_back("launches", *launches);
  add_spread(result.metrics, integrator.batch_timings());
  result.working_bytes = hooks.working_bytes > 0
                             ? hooks.working_bytes
                             : bytes_a_cell * run.grid().cells() / run.comm().size();
}

}  // namespace

std::string headline(const Setup& run) {
  std::string cells;
  std::string blocks;
  for (int d = 0; d < run.grid().dimensions(); ++d) {
    cells = text(run.grid().axis(d).cells, d > 0 ? " x " : "", cells);
    blocks = text(run.grid().split(d).parts, d > 0 ? " x " : "", blocks);
  }
  return text(run.simulation.title, ": ", cells, " cells in ", blocks, " blocks, ",
              run.plan.kernels, " kernels, ", run.clock->summary());
}

Result summarize(const Setup& run, const Context& context, Integrator& integrator, bool stopped) {
  const ScopedTimer timer("checks");
  const Clock& clock = *run.clock;
  const bool healthy = integrator.verify_health();
  Result result;
  result.problem = run.problem;
  result.problem.insert(result.problem.end(),
                        {{"time", std::isfinite(clock.end()) ? clock.end() : clock.time()},
                         {"kernels", run.plan.kernels}});
  result.metrics = {{"seconds", integrator.seconds()},
                    {"steps", clock.step()},
                    {"first_step", run.start.step},
                    {"time", clock.time()},
                    {"finished", healthy && !stopped}};
  add_speed(run, integrator, result);
  result.digest = digest_of(run.grid(), fields_of(run.simulation), context.instance);
  if (const ParticleSet* const set = run.simulation.particles.set) {
    const std::uint64_t digest = set->digest();
    result.metrics.insert(result.metrics.end(),
                          {{"fields_digest", digest_text(result.digest)},
                           {run.simulation.particles.name + "_digest", digest_text(digest)}});
    result.digest += scramble(digest);
  }
  const std::int64_t broken = integrator.health().broken_cells;
  result.checks = {Check::at_most("finite", static_cast<double>(broken), 0)};
  if (run.simulation.check) run.simulation.check(result);
  if (run.plan.digest) {
    const bool names_origin = !(run.plan.branch + run.simulation.hooks.initial_file).empty();
    result.checks.push_back(check_digest(*run.plan.digest, run.bits,
                                         !run.start.origin.empty() && !names_origin, result));
  }
  if (broken > 0) result.checks.front().note = integrator.locate_blow_up();
  if (!healthy && result.verdict() == Verdict::pass) {
    const std::string cause = clock.failure();
    result.checks.push_back(Check::at_most(
        "stable", 1, 0, cause.empty() ? "the state has outgrown its time step" : cause));
  }
  return result;
}

}  // namespace squall::detail
