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
  Description all = description_of(config, config.fields(), p.dt);
  all.scaling = scaling_along(p.spans(along_x), p.spans(along_y));
  double bytes =
      find_variant(config.kernels).bytes(p, static_cast<double>(p.nx), static_cast<double>(p.ny));
  if (const auto parcels = static_cast<double>(config.release.count); parcels > 0) {
    all.scaling = Scaling{.obstacle = "the parcels do not grow with the grid"};
    bytes += Parcels::bytes(parcels, p.cell_count());
    const double columns =
        (config.checkpoint.empty() ? 0 : axes) +
        (config.particle_output.empty() ? 0 : axes + static_cast<double>(sampled_fields(p).size()));
    if (config.writes_beside.value_or(true)) all.snapshot_bytes = 8 * columns * parcels;
  }
  all.shared_bytes = bytes;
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
  return stored_contents(p, /*has_parcels=*/parse_real(settings.string("parcels", "0")) != 0);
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
       .options = joined({problem_options(), parcel_options()}),
       .kernels = describe_variants(variants()),
       .reads = {"sounding", "parcels"},
       .writes = {"parcel-output"},
       .in_netcdf = {"parcel-output"},
       .scaling = scaling_along(true, true)},
      cases()[0].time, prepare,
      {.fields = stored_contents({.microphysics = "ice"}, /*has_parcels=*/true).fields,
       .usual_time = time_of_case,
       .contents = contents_of_files,
       .particle_output = "parcel-output"});
}

}  // namespace squall::storm
