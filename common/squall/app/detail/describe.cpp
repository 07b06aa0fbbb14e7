#include <squall/app/detail/describe.hpp>

#include <squall/app/detail/json.inl>
#include <squall/app/detail/run_files.hpp>
#include <squall/app/detail/usage.hpp>
#include <squall/app/report/machine.hpp>

#include <array>
#include <filesystem>

namespace squall {
namespace {

using detail::Json;

/// squall-job looks for this text in a command's files, so that it runs no other program to ask it.
constexpr const char* mark = "the answer of a Squall program to --describe";

/// An input that is absent may be written by an earlier job. The rest of the settings is then tried
/// without it, and only a value that no file could make right is refused.
void check_without(const Program& program, Settings settings, const RunOptions& options,
                   const std::vector<std::string>& absent) try {
  for (const std::string& key : absent) settings = settings.without(key).detached();
  const Job job = program.prepare(settings, options);
  if (job.describe_from_files) job.describe_from_files(Communicator::without_mpi());
} catch (const BadValue&) {
  throw;
} catch (const Error&) {  // NOLINT(bugprone-empty-catch)
}

Description description_of(const Program& program, const Settings& settings,
                           const RunOptions& options) {
  const Job job = program.prepare(settings, options);
  const std::vector<std::string> given = inputs_of(program, settings);
  std::vector<std::string> absent;
  for (const std::string& key : given) {
    std::error_code ignored;
    if (!std::filesystem::exists(settings.input_path(key), ignored)) absent.push_back(key);
  }
  Description description = job.description;
  description.unchecked = absent;
  if (!job.describe_from_files) return description;
  if (!absent.empty()) {
    check_without(program, settings, options, absent);
    return description;
  }
  try {
    return job.describe_from_files(Communicator::without_mpi());
  } catch (const Unavailable&) {
    description.unchecked = given;
    return description;
  }
}

Json settings_json(const Program& program, const Settings& settings, const Fields& worked_out) {
  Json all = Json::object();
  for (const Option& option : deck_options(program)) {
    const auto found = settings.resolved().find(option.name);
    all[option.name] = found != settings.resolved().end() ? detail::to_json(found->second)
                       : !settings.has(option.name)       ? Json()
                       : option.repeatable                ? Json(settings.list(option.name))
                                                          : Json(settings.string(option.name));
  }
  for (const auto& [name, value] : worked_out) {
    if (all.contains(plain_word(name))) all[plain_word(name)] = detail::to_json(value);
  }
  return all;
}

Json options_json(const Program& program, const Settings& settings) {
  constexpr std::array effects{"answer", "checks", "none"};
  Json all = Json::array();
  for (const Option& option : deck_options(program)) {
    const char* const source = settings.has_flag(option.name) ? "flag"
                               : settings.has(option.name)    ? "deck"
                                                              : "default";
    all.push_back({{"name", option.name},
                   {"value", option.value},
                   {"help", option.help},
                   {"effect", effects[static_cast<int>(option.effect)]},
                   {"source", source}});
  }
  return all;
}

Json scaling_json(const Scaling& scaling) {
  Json sizes = Json::array();
  for (const Size& size : scaling.sizes) {
    sizes.push_back({{"setting", size.setting},
                     {"dimensions", size.dimensions},
                     {"prefix", size.prefix},
                     {"is_logarithm", size.is_logarithm}});
  }
  return {{"sizes", sizes},
          {"durations", scaling.durations},
          {"step_power", scaling.step_power},
          {"by_itself", scaling.by_itself},
          {"obstacle", scaling.obstacle}};
}

}  // namespace

std::string describe_json(const Program& program, const Settings& settings,
                          const RunOptions& options, std::optional<int> given_ranks) {
  const Description description = description_of(program, settings, options);
  require_distinct_files(program, settings);
  const int ranks = given_ranks.value_or(1);
  if (!description.grid.empty()) decompose(description.grid, ranks, 0);
  if (given_ranks && description.require_enough_ranks) description.require_enough_ranks(ranks);
  Json reads = Json::object();
  Json writes = Json::object();
  if (!settings.deck_path().empty()) reads["deck"] = settings.deck_path();
  for (const std::string& key : inputs_of(program, settings)) reads[key] = settings.input_path(key);
  for (const std::string& key : outputs_of(program, settings)) writes[key] = settings.string(key);
  const auto& [shared, own] = std::tie(description.shared_bytes, description.own_bytes);
  const double snapshots = std::ceil(description.snapshot_bytes / static_cast<double>(ranks));
  const double bytes =
      shared.value_or(0) / static_cast<double>(ranks) + own.value_or(0) + snapshots;
  return detail::json_text(
      {{"about", mark},
       {"schema", 1},
       {"program", name_of(program)},
       {"version", version_text()},
       {"settings", settings_json(program, settings, description.settings)},
       {"reads", reads},
       {"writes", writes},
       {"unchecked", description.unchecked},
       {"scaling", scaling_json(description.scaling.value_or(program.scaling))},
       {"axes", description.axes},
       {"memory",
        {{"ranks", ranks},
         {"bytes_a_rank", shared || own ? Json(std::ceil(bytes)) : Json()},
         {"snapshot_bytes_a_rank", snapshots}}},
       {"least_seconds", description.least_seconds},
       {"figure_of_merit", program.figure_of_merit},
       {"options", options_json(program, settings)}});
}

}  // namespace squall
