#include <squall/simulation/plan.hpp>

#include <squall/simulation/detail/start_date.hpp>
#include <squall/simulation/schedule.hpp>

namespace squall {
namespace {

constexpr double longest_time = 1e15;

void account_for_files(const Settings& settings, const RunPlan& plan) {
  if (plan.checkpoint_every > 0 && plan.checkpoint.empty())
    settings.reject("checkpoint-every", "needs --checkpoint FILE");
  // With neither files nor an end of its own, a run with a wall time only measures the speed.
  const bool has_files = !plan.checkpoint.empty() || !plan.output.empty();
  const bool has_goal = settings.has("time") || settings.has("steps") || settings.has("restart");
  if (plan.wall_time > 0 && has_goal && !has_files)
    settings.reject("wall-time", "needs --checkpoint or --output, or the work would be lost");

  // A deck may describe an output that only some of its runs ask for. A checkpoint keeps both.
  for (const auto& [key, is_used] : {std::pair{"output-every", has_files || plan.output_every == 0},
                                     {"start-date", has_files}}) {
    if (is_used || !settings.has(key)) continue;
    if (settings.has_flag(key)) settings.reject(key, "needs --output FILE.nc");
    settings.notes().ignored("the deck's ", key, ", since the run has no --output");
  }
}

}  // namespace

void read_end(const Settings& settings, RunPlan& plan) {
  const std::string given = settings.one_of({"time", "steps"});
  if (given == "steps") plan.steps = settings.integer("steps", 0, 0, Schedule::most_steps);
  if (given == "time") plan.steps.reset();
  if (!plan.steps) plan.time = settings.real("time", plan.time, 0, longest_time);
}

void read_files(const Settings& settings, RunPlan& plan) {
  plan.output_every = settings.real("output-every", plan.output_every, 0, longest_time);
  plan.checkpoint = settings.string("checkpoint");
  plan.checkpoint_every = settings.real("checkpoint-every", plan.checkpoint_every, 0, longest_time);
  plan.start_date = settings.string("start-date", plan.start_date);
  if (settings.has("start-date") && !detail::parse_date(plan.start_date))
    settings.reject_value("start-date",
                          "must be a date in UTC, as in 2020-06-01 or 2020-06-01T12:30:00");
  plan.wall_time = settings.real("wall-time", 0, 0, 1e9);
  account_for_files(settings, plan);
}

void check_plan(const Settings& settings, const RunOptions& options) {
  RunPlan plan{options};
  read_end(settings, plan);
  read_files(settings, plan);
}

}  // namespace squall
