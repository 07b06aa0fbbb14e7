#include <storm/io/output_variables.hpp>
#include <storm/problem/cases.hpp>
#include <storm/problem/problem_settings.hpp>
#include <storm/storm.hpp>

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

Description describe(const Config& config) {
  const Problem& p = config.problem;
  Description all = description_of(config, p.fields(), p.dt);
  all.scaling = scaling_along(p.spans(along_x), p.spans(along_y));
  all.shared_bytes =
      find_variant(config.kernels).bytes(p, static_cast<double>(p.nx), static_cast<double>(p.ny));
  all.grid = p.grid_axes();
  all.axes = axes_of(p);
  return all;
}

Job prepare(const Settings& settings, const RunPlan& plan, const Sources& sources) {
  const Config config = read_config(settings, plan, sources);
  Job job([config](const Context& context) { return run(config, context); });
  job.description = describe(config);
  return job;
}

StoredContents contents_of_files(const Settings& settings) {
  Problem p;
  read_numerics(settings, p);
  return {field_names(p), p.value_bytes() * static_cast<double>(rho_qv + species_of(p).size()) + 8};
}

double time_of_case(const Settings& settings) {
  return find_case(settings.choice("case", names_of(cases()))).time;
}

}  // namespace

Program program() {
  return with_time_loop(
      {.app = app_name,
       .summary =
           "A moist storm in three dimensions. Units are SI, and each case has its own defaults.",
       .options = problem_options(),
       .kernels = describe_variants(variants()),
       .reads = {"sounding"},
       .scaling = scaling_along(true, true)},
      cases()[0].time, prepare,
      {.fields = field_names({.microphysics = "ice"}),
       .usual_time = time_of_case,
       .contents = contents_of_files});
}

}  // namespace squall::storm
