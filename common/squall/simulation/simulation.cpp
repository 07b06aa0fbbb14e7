#include <squall/simulation/simulation.hpp>

#include <squall/app/report/output.hpp>
#include <squall/app/report/spread.hpp>
#include <squall/io/detail/files.hpp>
#include <squall/simulation/detail/defaults.hpp>
#include <squall/simulation/detail/recorder.hpp>
#include <squall/simulation/detail/start.hpp>

#include <fmt/format.h>

namespace squall {
namespace {

using detail::Integrator, detail::Recorder, detail::Run;

std::string headline(const Run& run) {
  std::string cells;
  std::string blocks;
  for (int d = 0; d < run.grid().dimensions(); ++d) {
    cells = text(run.grid().axis(d).cells, d > 0 ? " x " : "", cells);
    blocks = text(run.grid().split(d).parts, d > 0 ? " x " : "", blocks);
  }
  return fmt::format("{}: {} cells in {} blocks, {} kernels, steps {} to {} of {:.6g} s",
                     run.simulation.title, cells, blocks, run.plan.kernels, run.start.step,
                     run.schedule.steps(), run.schedule.dt());
}

/// Takes the run to its end, or until it blows up or must stop. Returns whether it was stopped.
bool time_loop(const Run& run, const Context& context, Integrator& integrator,
               Recorder& recorder) try {
  const RunPlan& plan = run.plan;
  const Schedule& schedule = run.schedule;
  Progress progress(context.console);
  bool stopping = false;
  const auto advance_to = [&](std::int64_t goal, double dt) {
    while (!integrator.has_reached(goal) && integrator.health().is_good()) {
      integrator.run_batch(goal, dt);
      const bool out_of_time = plan.wall_time > 0 && plan.wall.seconds() >= plan.wall_time;
      stopping = stopping || context.comm.any(context.stop_requested() || out_of_time);
      if (stopping) goal = integrator.step();  // The step that is half done must be completed.
      progress.update(static_cast<double>(integrator.step() - run.start.step) /
                          static_cast<double>(schedule.steps() - run.start.step),
                      fmt::format("step {}, {:.6g} s", integrator.step(),
                                  schedule.time_after(integrator.step())));
    }
  };

  recorder.record_start();
  integrator.verify_health();
  while (integrator.step() < schedule.whole_steps() && !stopping && integrator.health().is_good()) {
    advance_to(std::min(recorder.next_event(), schedule.whole_steps()), schedule.dt());
    recorder.record_due();
  }
  // The checkpoint comes before a shortened last step, so that a longer run can pick up from it
  // and take the very steps that it would have taken anyway.
  recorder.checkpoint();
  const bool stopped = stopping && integrator.step() < schedule.whole_steps();
  if (!stopped) advance_to(schedule.steps(), schedule.short_dt());
  if (!stopped || plan.checkpoint.empty()) recorder.record();
  recorder.close();
  return stopped;
} catch (const SharedError& error) {
  if (recorder.kept_output().empty()) throw;
  throw SharedError(text(error.what(), "; ", kept_text(run.plan.output, recorder.kept_output())));
}

/// The output of an earlier run goes only once this one has finished and passed.
void settle_kept_output(const RunPlan& plan, const Context& context, const std::string& kept,
                        Result& result) {
  if (kept.empty()) return;
  if (result.verdict() != Verdict::pass) return note_kept_file(result, plan.output, kept);
  if (result.metric("finished") == 0) return context.console.line(kept_text(plan.output, kept));
  context.comm.on_root([&] { drop_earlier(plan.output, kept, kind_of_netcdf(plan.output)); });
}

void add_speed(const Run& run, const Integrator& integrator, Result& result) {
  const SimulationHooks& hooks = run.simulation.hooks;
  double bytes_a_cell = 0;  // to read and write the state once
  for (const StateField& each : run.simulation.state)
    bytes_a_cell += each.field->is_single ? 8 : 16;
  const double cell_steps =
      run.grid().cells() * static_cast<double>(integrator.step() - run.start.step);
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

Result summarize(const Run& run, const Context& context, Integrator& integrator, bool stopped) {
  const ScopedTimer timer("checks");
  const bool healthy = integrator.verify_health();
  Result result;
  result.problem = run.problem;
  result.problem.insert(result.problem.end(),
                        {{"time", run.schedule.end()}, {"kernels", run.plan.kernels}});
  result.metrics = {{"seconds", integrator.seconds()},
                    {"steps", integrator.step()},
                    {"first_step", run.start.step},
                    {"time", run.schedule.time_after(integrator.step())},
                    {"finished", healthy && !stopped}};
  add_speed(run, integrator, result);
  result.digest = digest_of(run.grid(), detail::fields_of(run.simulation), context.instance);
  const std::int64_t broken = integrator.health().broken_cells;
  result.checks = {Check::at_most("finite", static_cast<double>(broken), 0)};
  if (run.simulation.check) run.simulation.check(result);
  if (broken > 0) result.checks.front().note = integrator.locate_blow_up();
  if (!healthy && result.verdict() == Verdict::pass)
    result.checks.push_back(Check::at_most("stable", 1, 0, "the state has outgrown its time step"));
  return result;
}

}  // namespace

Result simulate(Simulation simulation, const RunPlan& plan, const Context& context) {
  detail::fill_in_defaults(simulation, context.instance);
  const Run run = detail::begin_run(simulation, plan);
  Integrator integrator(run);
  Recorder recorder(run, integrator);

  context.begin();
  context.console.line(headline(run));
  const bool stopped = time_loop(run, context, integrator, recorder);
  if (stopped) {
    context.console.line(fmt::format("stopped on request after step {}, at {:.6g} s",
                                     integrator.step(),
                                     run.schedule.time_after(integrator.step())));
  }

  Result result = summarize(run, context, integrator, stopped);
  if (!recorder.kept_checkpoint().empty())
    context.console.line(kept_text(plan.checkpoint, recorder.kept_checkpoint()));
  settle_kept_output(plan, context, recorder.kept_output(), result);
  return result;
}

}  // namespace squall
