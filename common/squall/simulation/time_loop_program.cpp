#include <squall/simulation/time_loop_program.hpp>

#include <squall/simulation/detail/preparation.hpp>
#include <squall/simulation/schedule.hpp>

namespace squall {
namespace {

/// A program may have an option of its own under one of these names.
void add_options(Program& program, const std::vector<Option>& options) {
  for (const Option& option : options) {
    if (std::ranges::count(program.options, option.name, &Option::name) == 0)
      program.options.push_back(option);
  }
}

Program with_flags(Program program, const std::string& usual_time,
                   const std::vector<std::string>& fields) {
  add_options(program,
              {{"time", "S", text("simulated seconds from the start (", usual_time, ")")},
               {"steps", "N", "or steps from the start"},
               {"restart", "FILE", "continue a checkpoint's problem, and append to the output"},
               {"branch", "FILE", "go on from a checkpoint with other physics, in a new output"},
               {"wall-time", "S", "stop cleanly after this many real seconds"}});
  const std::string some = fields.empty() ? "its fields" : comma_list(fields);
  add_options(
      program,
      with_effect(
          Effect::none,
          {{"output-every", "S", "simulated seconds between records (first and last only)"},
           {"series-every", "S", "also store the time series this often, in OUTPUT.series.nc"},
           {"variables", "A,B,...",
            "of the output, in place of the usual ones: all, or some of " + some, true},
           {"output-precision", "double|single", "of the output's fields (double)"},
           {"start-date", "YYYY-MM-DD[Thh:mm:ss]", "count the output's times from this date"},
           {"checkpoint", "FILE", "write one at the end, and on SIGTERM or SIGUSR1"},
           {"checkpoint-every", "S", "simulated seconds between checkpoints"},
           {"write-mode", "auto|beside|in-turn",
            "whether the steps go on while files are written (auto)"}}));
  if (program.kernels.empty()) program.kernels = {{RunOptions().kernels, "the only variant"}};
  program.reads.insert(program.reads.end(), {"restart", "branch"});
  program.writes.emplace_back("checkpoint");
  program.in_netcdf.emplace_back("checkpoint");
  program.in_place.push_back({.output = "checkpoint", .input = "restart"});
  program.begins_itself = true;
  program.writes_beside = true;
  program.figure_of_merit = "cell_steps_per_second";
  program.scaling.durations = {"time"};
  return program;
}

}  // namespace

Program with_time_loop_flags(Program program, double usual_time) {
  return with_flags(std::move(program), text(usual_time), {});
}

Program with_time_loop(Program program, double usual_time, const PrepareSimulation& prepare,
                       const TimeLoopChoices& choices) {
  const auto from_sources = [prepare](const Settings& settings, const RunPlan& plan,
                                      const Sources&) { return prepare(settings, plan); };
  return with_time_loop(std::move(program), usual_time, from_sources, choices);
}

Program with_time_loop(Program program, double usual_time, const PrepareFromSources& prepare,
                       const TimeLoopChoices& choices) {
  Program whole =
      with_flags(program, text(choices.usual_time ? "by case: " : "", usual_time), choices.fields);
  add_options(
      whole,
      with_effect(Effect::checks,
                  {{"repeats", "N", "run this often, compare, and report the median time (1)"},
                   {"digest", "HEX", "the digest that the run must end with"}}));
  const detail::Preparation::Recipe recipe{std::move(program), usual_time, prepare, choices};
  whole.prepare = [recipe](const Settings& settings, const RunOptions& options) {
    return detail::Preparation(recipe, settings, options).job();
  };
  return whole;
}

Description description_of(const RunPlan& plan, const Fields& problem, double dt,
                           double time_offset) {
  const Schedule schedule(plan, dt, time_offset);
  Description description{.settings = problem, .outcome = problem};
  description.settings.insert(
      description.settings.end(),
      {{"time", schedule.end()}, {"steps", schedule.steps()}, {"kernels", plan.kernels}});
  // Only the restart of a branch knows its offset before the run, so the outcome leaves that out.
  const Schedule plain(plan, dt, 0);
  description.outcome.emplace_back("steps", plain.whole_steps());
  if (plain.steps() > plain.whole_steps()) description.outcome.emplace_back("time", plain.end());
  return description;
}

}  // namespace squall
