#include <squall/simulation/detail/preparation.hpp>

#include <squall/app/detail/run_files.hpp>
#include <squall/simulation/continuation.hpp>
#include <squall/simulation/detail/repeats.hpp>
#include <squall/simulation/identity.hpp>

namespace squall::detail {
namespace {

/// The settings of a checkpoint's problem that are flags of this program, and that the user leaves
/// out.
Settings::Layer inherited(const Program& program, const Settings& settings,
                          const CheckpointHeader& header, const RunPlan& plan) {
  const std::string& path = plan.continued();
  std::vector<std::string> lists;
  for (const Option& option : program.options) {
    if (option.repeatable) lists.push_back(option.name);
  }
  Settings::Layer layer = settings_of_identity(header.identity, path, lists);
  for (const Option& option : program.options) {
    if (header.run.has(option.name))
      layer.insert({option.name, {header.run.list(option.name), text(path, ": ", option.name)}});
  }
  std::erase_if(layer, [&](const auto& entry) {
    return settings.has(entry.first) ||
           std::ranges::count(program.options, entry.first, &Option::name) == 0;
  });
  std::vector<std::string> taken;
  for (const auto& [name, setting] : layer)
    taken.push_back(name + '=' + comma_list(setting.values));
  if (!taken.empty()) settings.notes().assumed("from ", path, ": ", comma_list(taken));
  return layer;
}

/// `scaling`, with the durations of the time loop, or with what keeps these settings from growing.
Scaling scaling_in_time(Scaling scaling, const Settings& settings) {
  for (const char* const key : {"restart", "branch"}) {
    if (settings.has(key)) return {.obstacle = text("--", key, " takes the grid from a file")};
  }
  if (settings.has_flag("digest")) return {.obstacle = "--digest is that of one grid"};
  scaling.durations = {"output-every", "checkpoint-every"};
  if (settings.has("series-every")) scaling.durations.emplace_back("series-every");
  if (settings.one_of({"time", "steps"}) != "steps") scaling.durations.emplace_back("time");
  return scaling;
}

/// A run that has a checkpoint stops cleanly on a signal.
OnSignal on_signal_for(const Settings& settings) {
  return settings.has("checkpoint") ? OnSignal::request_stop : OnSignal::terminate;
}

std::optional<KnownDigest> read_digest(const Settings& settings) {
  if (!settings.has("digest")) return std::nullopt;
  const auto digest = parse_digest(settings.string("digest"));
  if (!digest)
    settings.reject_value("digest", "must be 16 hexadecimal digits, in quotes in a deck");
  return KnownDigest{*digest, !settings.has_flag("digest")};
}

std::int64_t read_repeats(const Settings& settings) {
  const std::int64_t repeats = settings.integer("repeats", 1, 1, 1'000'000);
  for (const char* const key : {"restart", "wall-time"}) {
    if (repeats > 1 && settings.has(key))
      settings.reject("repeats", text("times whole runs, and cannot be used with --", key));
  }
  return repeats;
}

/// For a checkpoint's run, whose end the user has not given.
void note_end(const Settings& settings, const RunPlan& plan, const Description& description) {
  const auto time = std::ranges::find(description.settings, "time", &Fields::value_type::first);
  if (time != description.settings.end()) {
    settings.notes().assumed("the run ends at ", number_of(time->second).value_or(0), " s");
  } else {
    settings.notes().assumed("the run ends at ",
                             plan.steps ? text("step ", *plan.steps) : text(plan.time, " s"));
  }
}

/// Without the numbers of its fields, a record and a checkpoint are each taken to need all of a
/// job's memory.
double most_snapshot_bytes(const RunPlan& plan, const StoredContents& contents,
                           const Description& job) {
  if (!plan.writes_beside.value_or(true)) return 0;
  double points = 1;
  for (const GridAxis& axis : job.grid)
    points *= static_cast<double>(axis.cells + (axis.boundary == Boundary::closed ? 1 : 0));
  const auto bytes = [&](double a_point) {
    return a_point > 0 && !job.grid.empty() ? points * a_point : job.shared_bytes.value_or(0);
  };
  const auto has = [](const std::vector<std::string>& names, const std::string& name) {
    return std::ranges::find(names, name) != names.end();
  };
  const double layers = job.grid.empty() ? 1 : static_cast<double>(job.grid[0].cells);
  double recorded = 0;
  for (const std::string& name : contents.fields) {
    if (plan.variables.empty() ? !has(contents.on_request, name) : plan.names_field(name))
      recorded += has(contents.flat, name) ? 1 / layers : 1;
  }
  const bool keeps_state =
      !plan.checkpoint.empty() &&
      (plan.checkpoint_every > 0 || (plan.has_records() && plan.output_every > 0));
  return (plan.output.empty() ? 0 : bytes(recorded * (plan.output_is_single ? 4 : 8))) +
         (keeps_state ? bytes(contents.state_bytes) : 0);
}

}  // namespace

Preparation::Preparation(Recipe recipe, Settings settings, const RunOptions& options)
    : recipe_(std::move(recipe)),
      given_(std::move(settings)),
      plan_{options, recipe_.usual_time},
      digest_(read_digest(of_loop(given_))),
      repeats_(read_repeats(of_loop(given_))) {}

/// An option that the program has itself is not the loop's.
Settings Preparation::of_loop(Settings settings) const {
  for (const Option& option : recipe_.program.options) {
    if (settings.has(option.name)) settings = settings.without(option.name);
  }
  return settings;
}

void Preparation::read_output(RunPlan& plan, const std::vector<std::string>& fields) const {
  read_files(of_loop(given_), plan);
  if (fields.empty()) return;
  const std::string objection = plan.objection_to_variables(fields);
  if (!objection.empty()) given_.reject_value("variables", objection);
}

Preparation::Resolved Preparation::resolve(const Settings& given, const Ranks& ranks) const {
  const TimeLoopChoices& choices = recipe_.choices;
  Resolved all{given, plan_, {given, ranks}};
  RunPlan& plan = all.plan;
  std::vector<std::string> starts = choices.starts;
  starts.insert(starts.begin(), "branch");
  plan.restart = given.input_path("restart");
  if (!choices.particle_output.empty())
    plan.particle_output = given.string(choices.particle_output);
  if (given.one_of(starts) == "branch") plan.branch = given.input_path("branch");

  std::optional<CheckpointHeader>& header = all.sources.header;
  if (ranks && !plan.continued().empty()) {
    header = read_checkpoint_header(plan.continued(), recipe_.program.app, *ranks);
    all.settings = given.with_fallbacks(inherited(recipe_.program, given, *header, plan));
  }
  if (choices.usual_time) plan.time = choices.usual_time(all.settings);
  if (header) {
    const bool keeps_reached_end =
        !plan.restart.empty() && (!choices.keeps_reached_end || choices.keeps_reached_end(given));
    inherit_plan(*header, given, keeps_reached_end, plan);
  }
  read_end(given, plan);
  return all;
}

Fields Preparation::outcome(const Settings& given, const Ranks& ranks) const {
  const auto [settings, plan, sources] = resolve(given, ranks);
  Fields outcome = recipe_.prepare(settings, plan, sources).description.outcome;
  if (!outcome.empty()) return outcome;
  plan.steps ? outcome.emplace_back("steps", *plan.steps) : outcome.emplace_back("time", plan.time);
  for (const Option& option : recipe_.program.options) {
    if (option.effect != Effect::answer) continue;
    const auto found = settings.resolved().find(option.name);
    outcome.emplace_back(option.name, found != settings.resolved().end()
                                          ? found->second
                                          : comma_list(settings.list(option.name)));
  }
  return outcome;
}

bool Preparation::keeps_to_deck(const Ranks& ranks) const try {
  const auto is_flag = [&](const std::string& key) { return given_.has_flag(key); };
  if (is_flag("branch") || std::ranges::any_of(recipe_.program.reads, is_flag)) return false;
  const auto may_change = [&](const Option& option) {
    return option.effect == Effect::answer && is_flag(option.name);
  };
  if (std::ranges::none_of(with_time_loop_flags(recipe_.program, 0).options, may_change))
    return true;
  return outcome(given_.deck_only(), ranks) == outcome(given_.detached(), ranks);
} catch (const Error&) {
  return false;  // Only the flags have made the deck's problem possible.
}

Job Preparation::job(const Ranks& ranks) const {
  Resolved all = resolve(given_, ranks);
  const TimeLoopChoices& choices = recipe_.choices;
  const StoredContents contents =
      choices.contents ? choices.contents(all.settings) : StoredContents{choices.fields};
  read_output(all.plan, contents.fields);
  all.sources.keeps_to_deck = [self = *this, ranks] { return self.keeps_to_deck(ranks); };
  all.plan.digest = digest_;
  if (all.plan.digest && all.plan.digest->is_decks && !keeps_to_deck(ranks))
    all.plan.digest->obstacle = "flags or a checkpoint have changed the deck's problem";

  const Job own = recipe_.prepare(all.settings, all.plan, all.sources);
  if (all.sources.header && !given_.has("time") && !given_.has("steps"))
    note_end(given_, all.plan, own.description);
  const auto run = [own, all, prepare = recipe_.prepare,
                    repeats = repeats_](const Context& context) {
    Result result = own(context);
    if (repeats == 1 || result.metric("finished") == 0) return result;
    RunPlan without_files = all.plan;
    without_files.output = without_files.particle_output = without_files.checkpoint = "";
    without_files.checkpoint_every = 0;
    repeat(prepare(all.settings, without_files, all.sources), repeats, context, result);
    return result;
  };
  Job job(run, on_signal_for(given_));
  job.description = own.description;
  job.description.snapshot_bytes += most_snapshot_bytes(all.plan, contents, own.description);
  job.description.scaling =
      scaling_in_time(own.description.scaling.value_or(recipe_.program.scaling), of_loop(given_));
  return job;
}

Job Preparation::job() const {
  if (inputs_of(with_time_loop_flags(recipe_.program, 0), given_).empty()) return job(std::nullopt);
  RunPlan trial = resolve(given_, std::nullopt).plan;
  read_output(trial, recipe_.choices.fields);
  Job later([self = *this](const Context& context) { return self.job(context.comm)(context); },
            on_signal_for(given_));
  later.description.scaling =
      scaling_in_time({.obstacle = "an input file is not here"}, of_loop(given_));
  later.describe_from_files = [self = *this](const Communicator& comm) {
    return self.job(comm).description;
  };
  return later;
}

}  // namespace squall::detail
