#include <storm/io/output_variables.hpp>
#include <storm/problem/cases.hpp>
#include <storm/problem/problem_settings.hpp>
#include <storm/storm.hpp>

#include <squall/simulation/schedule.hpp>

namespace squall::storm {
namespace {

/// A weak series widens the domain with the grid, so the cells and the time step stay as they are.
Scaling scaling_along(bool x, bool y) {
  Scaling scaling{.step_power = 0};
  if (x) scaling.sizes.insert(scaling.sizes.end(), {{"nx"}, {"length", 0}});
  if (y) scaling.sizes.insert(scaling.sizes.end(), {{"ny"}, {"width", 0}});
  return scaling;
}

std::vector<std::string> axes_of(const Problem& problem) {
  std::vector<std::string> names;
  for (const Axis axis : {along_x, along_y, along_z}) {
    if (problem.spans(axis)) names.emplace_back(std::array{"nz", "ny", "nx"}[axis]);
  }
  return names;
}

Description description_of(const Settings& settings, const Config& config) {
  const Problem& p = config.problem;
  const Schedule schedule(config, p.dt, 0);
  Fields all = p.fields();
  all.insert(all.end(),
             {{"time", schedule.end()}, {"steps", schedule.steps()}, {"kernels", config.kernels}});
  std::erase_if(all, [](const auto& field) { return field.first == "sounding_checksum"; });
  return {.settings = all,
          .scaling = settings.has_flag("digest")
                         ? Scaling{.obstacle = "--digest is that of one grid"}
                         : scaling_along(p.spans(along_x), p.spans(along_y)),
          .shared_bytes = find_variant(config.kernels)
                              .bytes(p, static_cast<double>(p.nx), static_cast<double>(p.ny)),
          .grid = p.grid_axes(),
          .axes = axes_of(p)};
}

Job prepare(const Settings& settings, const RunPlan& plan, const Sources& sources) {
  const Config config = read_config(settings, plan, sources);
  Job job([config](const Context& context) { return run(config, context); });
  job.description = description_of(settings, config);
  return job;
}

std::vector<Option> own_options() {
  return joined(
      {problem_options(),
       with_effect(Effect::checks, {{"digest", "HEX", "the digest that the run must end with"}}),
       with_effect(Effect::none,
                   {{"variables", "A,B,...",
                     "of the output: all, or some of " + comma_list(field_names()) +
                         " (all but the last two)",
                     true},
                    {"output-precision", "double|single", "of the output's fields (double)"}})});
}

}  // namespace

Program program() {
  return with_time_loop(
      {.app = app_name,
       .summary =
           "A moist storm in three dimensions. Units are SI, and each case has its own defaults.",
       .options = own_options(),
       .kernels = describe_variants(variants()),
       .reads = {"sounding"},
       .scaling = scaling_along(true, true)},
      cases()[0].time, prepare);
}

}  // namespace squall::storm
