#include <atmosphere/sounding_file.hpp>
#include <storm/io/output_variables.hpp>
#include <storm/problem/cases.hpp>
#include <storm/problem/problem_settings.hpp>
#include <storm/storm.hpp>

#include <squall/simulation/continuation.hpp>
#include <squall/simulation/schedule.hpp>

#include <sstream>

namespace squall::storm {
namespace {

using atmosphere::Columns;

/// That of the settings, or else that of the checkpoint.
Sounding sounding_of(const Settings& settings, const RunPlan& plan, const Sources& sources) {
  if (!settings.has("sounding") && sources.header) {
    const auto stored = sources.header->attributes.find("squall_sounding");
    if (stored != sources.header->attributes.end())
      return atmosphere::parse_stored_sounding(
          stored->second.words, plan.continued() + ": squall_sounding", Columns::all);
  }
  return atmosphere::read_sounding(settings, sources.ranks, Columns::all);
}

void read_output(const Settings& settings, const Settings& given, Config& config) {
  for (const std::string& entry : settings.list("variables")) {
    std::istringstream words(entry);
    for (std::string word; std::getline(words >> std::ws, word, ',');) {
      const std::string name = plain_word(word.substr(0, word.find_last_not_of(' ') + 1));
      const std::vector<std::string> all = field_names();
      if (name != "all" && std::ranges::count(all, name) == 0)
        settings.reject_value("variables", text("has no field \"", printable(word),
                                                "\"; choose from ", comma_list(all), ", or all"));
      for (const std::string& field : all) {
        if ((name == "all" || name == field) && std::ranges::count(config.variables, field) == 0)
          config.variables.push_back(field);
      }
    }
  }
  if (settings.has("variables") && config.variables.empty())
    settings.reject_value("variables", "names no field");
  config.output_is_single = settings.choice("output-precision", {"double", "single"}) == "single";
  // A checkpoint keeps both for a later output.
  for (const char* const key : {"variables", "output-precision"}) {
    if (!given.has(key) || !config.output.empty() || !config.checkpoint.empty()) continue;
    if (given.has_flag(key)) given.reject(key, "needs --output FILE.nc");
    given.notes().ignored("the deck's ", key, ", since the run has no --output");
  }
}

/// Whether the run will end in the state that the deck alone would give.
bool keeps_to_deck(const Settings& given, const Config& config, const Sources& sources) try {
  const Settings deck = given.deck_only();
  const Problem problem =
      read_problem(deck, atmosphere::read_sounding(deck, sources.ranks, Columns::all));
  RunPlan plan;
  plan.time = find_case(problem.name).time;
  read_end(deck, plan);
  return config.branch.empty() && problem.fields() == config.problem.fields() &&
         Schedule(plan, problem.dt, 0) == Schedule(config, problem.dt, 0);
} catch (const Error&) {
  return false;  // Only the flags have made the deck's problem possible.
}

void read_digest(const Settings& given, Config& config, const Sources& sources) {
  if (!given.has("digest")) return;
  const auto digest = parse_digest(given.string("digest"));
  if (!digest) given.reject_value("digest", "must be 16 hexadecimal digits, in quotes in a deck");
  config.digest_is_decks = !given.has_flag("digest");
  if (config.digest_is_decks && !keeps_to_deck(given, config, sources)) {
    config.digest_skipped = "flags or a checkpoint have changed the deck's problem";
  } else {
    config.digest = digest;
  }
}

}  // namespace

Config read_config(const Settings& settings, const RunPlan& plan, const Sources& sources) {
  Config config{plan};
  const Sounding sounding = sounding_of(settings, plan, sources);
  const bool branches = !plan.branch.empty() && plan.restart.empty();
  config.problem = branches ? read_branched_problem(settings, sources.given, sounding)
                            : read_problem(settings, sounding);
  if (!settings.has("time") && !settings.has("steps")) {
    if (!plan.inherits_end) config.time = find_case(config.problem.name).time;
    if (sources.header && !config.steps)
      settings.notes().assumed("the run ends at ", config.time, " s");
  }
  if (Schedule(config, config.problem.dt, 0).steps() > Schedule::most_steps) {
    fail("a time of ", config.time, " s in steps of ", config.problem.dt,
         " s would take more than the limit of ", Schedule::most_steps, " steps");
  }
  if (sources.header) {
    require_continuable(*sources.header, config, config.problem.fields(), config.problem.dt,
                        Problem::physics());
  }
  read_output(settings, sources.given, config);
  read_digest(sources.given, config, sources);
  return config;
}

}  // namespace squall::storm
