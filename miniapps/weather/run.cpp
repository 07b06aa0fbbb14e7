#include <weather/checks.hpp>
#include <weather/io/recorder.hpp>
#include <weather/start.hpp>

#include <squall/app/report/output.hpp>
#include <squall/app/report/spread.hpp>
#include <squall/math/median.hpp>
#include <squall/timer/timer.hpp>

#include <fmt/format.h>

#include <cstdio>

namespace squall::weather {
namespace {

/// Takes the run to its end, or until it blows up or must stop. Returns whether it was stopped.
bool time_loop(const Config& config, const Context& context, const Stopwatch& wall,
               Integrator& integrator, Recorder& recorder) try {
  const Schedule schedule(config);
  Progress progress(context.console);
  bool stopping = false;
  const auto advance_to = [&](std::int64_t goal, double dt) {
    while (!integrator.has_reached(goal) && integrator.health().is_good()) {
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
  if (!stopped || config.checkpoint.empty()) recorder.record();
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
          {"flops_per_second", rate(config.problem.flops_a_cell_step() * cell_steps)}};
}

Result summarize(const Config& config, const Solver& solver, Integrator& integrator,
                 const Lineage& lineage, bool stopped) {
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
  const std::int64_t broken = integrator.health().broken_cells();
  result.checks = {Check::at_most("finite", static_cast<double>(broken), 0),
                   integrator.health().stability()};
  judge_state(config, solver, lineage, finished, result);
  if (broken > 0)
    result.checks.front().note = integrator.locate_blow_up(config.problem.origin.empty());
  return result;
}

struct Outcome {
  Result result;
  std::vector<double> timings;  ///< whose spread is that of the result's speed
};

Outcome run_once(const Config& given, const Context& context) {
  const Stopwatch wall;
  Config config = as_begun(given, context.comm);
  const Problem& p = config.problem;
  const Schedule schedule(config);

  timer_start("set-up");
  Solver solver(p, config.kernels, context.comm, config.halo_path);
  timer_stop("set-up");
  const Start start = load_start(config, solver);
  Integrator integrator(solver, start.step);
  Recorder recorder(config, solver, integrator, start.lineage);

  context.begin();
  context.console.line(
      fmt::format("{}: {} x {} cells in {} x {} blocks, {} kernels, steps {} to {} of {:.6g} s",
                  p.name, p.nx, p.nz, solver.block().x.parts, solver.block().z.parts,
                  config.kernels, integrator.first_step(), schedule.steps(), p.dt()));
  const bool stopped = time_loop(config, context, wall, integrator, recorder);
  if (stopped) {
    context.console.line(fmt::format("stopped on request after step {}, at {:.6g} s",
                                     integrator.step(), schedule.time_after(integrator.step())));
  }

  Result result = summarize(config, solver, integrator, start.lineage, stopped);
  if (!recorder.kept_checkpoint().empty())
    context.console.line(kept_text(config.checkpoint, recorder.kept_checkpoint()));
  settle_kept_output(config, context, recorder.kept_output(), result);
  context.console.print(
      fmt::format("d_mass: {:e}\nd_te:   {:e}\n", result.metric("d_mass"), result.metric("d_te")));
  return {result, integrator.batch_timings()};
}

/// Runs a finished problem again without its files. The result gets the speed of the median run.
void repeat(Config config, const Context& context, Outcome& first) {
  config.output.clear();
  config.checkpoint.clear();
  config.checkpoint_every = 0;
  Context silent = context;
  silent.console = Console(context.comm, /*quiet=*/true);
  Result& result = first.result;
  std::vector<double> seconds{result.metric("seconds")};
  double differing = 0;
  while (std::ssize(seconds) < config.repeats && !context.should_stop()) {
    const Result again = run_once(config, silent).result;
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
  first.timings = seconds;
}

}  // namespace

Result run(const Config& config, const Context& context) {
  const ScopedTimer timer("weather");
  Outcome outcome = run_once(config, context);
  if (config.repeats > 1 && outcome.result.metric("finished") != 0)
    repeat(config, context, outcome);
  add_spread(outcome.result.metrics, outcome.timings);
  return outcome.result;
}

}  // namespace squall::weather
