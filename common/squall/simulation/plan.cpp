#include <squall/simulation/plan.hpp>

#include <squall/io/files.hpp>
#include <squall/simulation/detail/start_date.hpp>
#include <squall/simulation/schedule.hpp>

#include <sstream>

namespace squall {
namespace {

constexpr double longest_time = 1e15;

void read_variables(const Settings& settings, RunPlan& plan) {
  if (!settings.has("variables")) return;
  plan.variables.clear();
  for (const std::string& entry : settings.list("variables")) {
    std::istringstream words(entry);
    for (std::string word; std::getline(words >> std::ws, word, ',');)
      plan.variables.push_back(word.substr(0, word.find_last_not_of(' ') + 1));
  }
  if (plan.variables.empty()) settings.reject_value("variables", "names no field");
}

void account_for_files(const Settings& settings, const RunPlan& plan) {
  if (plan.checkpoint_every > 0 && plan.checkpoint.empty())
    settings.reject("checkpoint-every", "needs --checkpoint FILE");
  // With neither files nor an end of its own, a run with a wall time only measures the speed.
  const bool has_fields = !plan.checkpoint.empty() || !plan.output.empty();
  const bool has_files = has_fields || !plan.particle_output.empty();
  const bool has_goal = settings.has("time") || settings.has("steps") || settings.has("restart");
  if (plan.wall_time > 0 && has_goal && !has_files)
    settings.reject("wall-time", "needs --checkpoint or --output, or the work would be lost");

  // A deck may describe an output that only some of its runs ask for. A checkpoint keeps all this.
  for (const auto& [key, is_off] : {std::pair{"output-every", plan.output_every == 0},
                                    {"series-every", plan.series_every == 0},
                                    {"start-date", false},
                                    {"variables", false},
                                    {"write-mode", false},
                                    {"output-precision", false}}) {
    const bool is_of_fields = key == std::string("series-every") || key == std::string("variables");
    if ((is_of_fields ? has_fields : has_files) || is_off || !settings.has(key)) continue;
    if (settings.has_flag(key)) settings.reject(key, "needs --output FILE.nc");
    settings.notes().ignored("the deck's ", key, ", since the run has no --output");
  }

  const std::string series = plan.series_file();
  for (const std::string& other : {plan.checkpoint, plan.restart, plan.branch, plan.particle_output,
                                   settings.string("report")}) {
    if (!series.empty() && !other.empty() && is_same_file(series, other))
      settings.reject("series-every", text("would write to ", series, ", which has another use"));
  }
}

}  // namespace

std::string RunPlan::series_file() const {
  if (output.empty() || series_every == 0) return "";
  return output.substr(0, output.size() - (output.ends_with(".nc") ? 3 : 0)) + ".series.nc";
}

bool RunPlan::names_field(const std::string& name) const {
  return std::ranges::any_of(variables, [&](const std::string& word) {
    return plain_word(word) == "all" || plain_word(word) == plain_word(name);
  });
}

std::string RunPlan::objection_to_variables(const std::vector<std::string>& fields) const {
  for (const std::string& word : variables) {
    if (plain_word(word) != "all" && std::ranges::count(fields, plain_word(word), plain_word) == 0)
      return text("has no field \"", printable(word), "\"; choose from ", comma_list(fields),
                  ", or all");
  }
  return "";
}

void read_end(const Settings& settings, RunPlan& plan) {
  const std::string given = settings.one_of({"time", "steps"});
  if (given == "steps") plan.steps = settings.integer("steps", 0, 0, Schedule::most_steps);
  if (given == "time") plan.steps.reset();
  if (!plan.steps) plan.time = settings.real("time", plan.time, 0, longest_time);
}

void read_records(const Settings& settings, RunPlan& plan) {
  plan.output_every = settings.real("output-every", plan.output_every, 0, longest_time);
  plan.series_every = settings.real("series-every", plan.series_every, 0, longest_time);
  plan.checkpoint_every = settings.real("checkpoint-every", plan.checkpoint_every, 0, longest_time);
  plan.start_date = settings.string("start-date", plan.start_date);
  if (settings.has("start-date") && !detail::parse_date(plan.start_date))
    settings.reject_value("start-date",
                          "must be a date in UTC, as in 2020-06-01 or 2020-06-01T12:30:00");
  read_variables(settings, plan);
  if (settings.has("output-precision") || !plan.output_is_single)
    plan.output_is_single = settings.choice("output-precision", {"double", "single"}) == "single";
}

void read_files(const Settings& settings, RunPlan& plan) {
  const std::string mode = settings.choice("write-mode", {"auto", "beside", "in-turn"});
  if (mode != "auto") plan.writes_beside = mode == "beside";
  read_records(settings, plan);
  plan.checkpoint = settings.string("checkpoint");
  plan.wall_time = settings.real("wall-time", 0, 0, 1e9);
  account_for_files(settings, plan);
}

}  // namespace squall
