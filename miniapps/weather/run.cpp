#include <weather/checks.hpp>
#include <weather/io/checkpoint.hpp>
#include <weather/io/recorder.hpp>

#include <squall/app/report/output.hpp>
#include <squall/timer/timer.hpp>

#include <fmt/format.h>

#include <cstdio>

namespace squall::weather {
namespace {

/// The checks compare with the initial state, so a restart must rebuild the one that it came from.
Problem problem_as_begun(const Config& config, const Communicator& comm) {
  Problem problem = config.problem;
  if (!config.restart.empty()) problem.bubbles_wrap = bubbles_wrap_in(config.restart, comm);
  return problem;
}

/// Loads the checkpoint of a restart, and returns the step that the run starts from.
std::int64_t restore(const Config& config, Solver& solver) {
  if (config.restart.empty()) return 0;
  const std::int64_t step = read_checkpoint(config.restart, solver);
  require(step <= Schedule(config).whole_steps(), "the checkpoint ", config.restart, " is at step ",
          step,
          ", past the end of this run; --time and --steps count from the start of the simulation");
  return step;
}

/// Takes the run to its end, or until it blows up or must stop. Returns whether it was stopped.
bool time_loop(const Config& config, const Context& context, const Stopwatch& wall,
               Integrator& integrator, Recorder& recorder) try {
  const Schedule schedule(config);
  Progress progress(context.console);
  bool stopping = false;
  const auto advance_to = [&](std::int64_t goal, double dt) {
    while (!integrator.has_reached(goal) && !integrator.has_blown_up()) {
      integrator.run_batch(goal, dt);
      const bool out_of_time = config.wall_time > 0 && wall.seconds() >= config.wall_time;
      stopping = stopping || context.comm.any(context.stop_requested() || out_of_time);
      if (stopping) goal = integrator.step();  // The step that is half done must be completed.
      progress.update(static_cast<double>(integrator.step() - integrator.first_step()) /
                          static_cast<double>(schedule.steps() - integrator.first_step()),
                      fmt::format("step {}, {:.6g} s", integrator.step(),
                                  schedule.time_after(integrator.step())));
    }
  };

  recorder.record_start();
  while (integrator.step() < schedule.whole_steps() && !stopping && !integrator.has_blown_up()) {
    advance_to(std::min(recorder.next_event(), schedule.whole_steps()), schedule.dt());
    recorder.record_due();
  }
  // The checkpoint comes before a shortened last step, so that a longer run can pick up from it
  // and take the very steps that it would have taken anyway.
  recorder.checkpoint();
  const bool stopped = stopping && integrator.step() < schedule.whole_steps();
  if (!stopped) {
    advance_to(schedule.steps(), schedule.short_dt());
    recorder.record();
  }
  recorder.close();
  return stopped;
} catch (const SharedError& error) {
  if (recorder.kept_output().empty()) throw;
  throw SharedError(text(error.what(), "; ", kept_text(config.output, recorder.kept_output())));
}

/// The output of an earlier run goes only once this one has finished and passed.
void settle_kept_output(const Config& config, const Context& context, const std::string& kept,
                        Result& result) {
  if (kept.empty()) return;
  if (result.verdict() != Verdict::pass) return note_kept_file(result, config.output, kept);
  if (result.metric("finished") == 0) return context.console.line(kept_text(config.output, kept));
  context.comm.on_root([&] { std::remove(kept.c_str()); });
}

Fields speed_metrics(const Config& config, const Solver& solver, const Integrator& integrator,
                     bool finished) {
  // Six faces and updates of 80 operations each, where a multiply-add counts as two.
  constexpr double flops_a_cell_step = 480;
  const double cell_steps = static_cast<double>(config.problem.nx) *
                            static_cast<double>(config.problem.nz) *
                            static_cast<double>(integrator.step() - integrator.first_step());
  const double seconds = integrator.seconds();
  const auto rate = [&](double amount) { return seconds > 0 ? amount / seconds : 0; };
  return {{"seconds", seconds},
          {"steps", integrator.step()},
          {"first_step", integrator.first_step()},
          {"time", Schedule(config).time_after(integrator.step())},
          {"finished", finished},
          {"cell_steps_per_second", rate(cell_steps)},
          {"bytes_per_second", rate(solver.bytes_moved())},
          {"flops_per_second", rate(flops_a_cell_step * cell_steps)}};
}

Result summarize(const Config& config, const Solver& solver, Integrator& integrator,
                 const Totals& initial, bool stopped) {
  const ScopedTimer timer("checks");
  const Schedule schedule(config);
  const bool healthy = integrator.verify_health();
  const bool finished = healthy && !stopped;
  Result result;
  result.problem = config.problem.fields();
  result.problem.insert(result.problem.end(), {{"time", schedule.time_after(schedule.steps())},
                                               {"kernels", config.kernels}});
  result.metrics = speed_metrics(config, solver, integrator, finished);
  result.working_bytes = solver.working_bytes();
  const std::int64_t broken = healthy ? 0 : std::max<std::int64_t>(1, solver.broken_cells());
  result.checks.push_back(Check::at_most("finite", static_cast<double>(broken), 0));
  judge_state(config, solver, initial, finished, result);
  if (!healthy) result.checks.front().note = integrator.locate_blow_up();
  return result;
}

}  // namespace

Result run(const Config& config, const Context& context) {
  const Stopwatch wall;
  const ScopedTimer timer("weather");
  const Problem p = problem_as_begun(config, context.comm);
  const Schedule schedule(config);

  timer_start("set-up");
  Solver solver(p, config.kernels, context.comm, config.halo_path);
  const Totals initial = solver.totals();
  timer_stop("set-up");
  Integrator integrator(solver, restore(config, solver));
  Recorder recorder(config, solver, integrator);

  context.console.line(
      fmt::format("{}: {} x {} cells in {} x {} blocks, {} kernels, steps {} to {} of {:.6g} s",
                  p.name, p.nx, p.nz, solver.block().x.parts, solver.block().z.parts,
                  config.kernels, integrator.first_step(), schedule.steps(), p.dt()));
  const bool stopped = time_loop(config, context, wall, integrator, recorder);
  if (stopped) {
    context.console.line(fmt::format("stopped on request after step {}, at {:.6g} s",
                                     integrator.step(), schedule.time_after(integrator.step())));
  }

  Result result = summarize(config, solver, integrator, initial, stopped);
  settle_kept_output(config, context, recorder.kept_output(), result);
  context.console.print(
      fmt::format("d_mass: {:e}\nd_te:   {:e}\n", result.metric("d_mass"), result.metric("d_te")));
  return result;
}

}  // namespace squall::weather
