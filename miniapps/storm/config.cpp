#include <atmosphere/sounding_file.hpp>
#include <storm/problem/problem_settings.hpp>
#include <storm/storm.hpp>

#include <squall/simulation/continuation.hpp>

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

}  // namespace

Fields Config::fields() const {
  Fields all = problem.fields();
  std::ranges::copy(release.fields(), std::back_inserter(all));
  return all;
}

std::vector<std::string> Config::physics() {
  std::vector<std::string> names = Problem::physics();
  std::ranges::copy(Release::names(), std::back_inserter(names));
  return names;
}

Config read_config(const Settings& settings, const RunPlan& plan, const Sources& sources) {
  Config config{plan};
  const Sounding sounding = sounding_of(settings, plan, sources);
  const bool branches = !plan.branch.empty() && plan.restart.empty();
  config.problem = branches ? read_branched_problem(settings, sources.given, sounding)
                            : read_problem(settings, sounding);
  config.release = read_release(settings, config.problem, plan, sources);
  if (sources.header)
    require_continuable(*sources.header, config, config.fields(), config.problem.dt,
                        Config::physics());
  return config;
}

}  // namespace squall::storm
