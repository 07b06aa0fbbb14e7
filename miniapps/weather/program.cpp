#include <weather/io/output_variables.hpp>
#include <weather/problem/problem_settings.hpp>
#include <weather/solver/variants.hpp>
#include <weather/weather.hpp>

namespace squall::weather {
namespace {

Scaling scaling_of(const Settings& settings) {
  if (settings.has("initial")) return {.obstacle = "--initial takes the grid from a file"};
  if (plain_word(settings.string("benchmark", "none")) != "none")
    return {.obstacle = "--benchmark needs its whole time; add --benchmark none"};
  const std::vector<Size> sizes =
      settings.has("nz") ? std::vector<Size>{{"nx"}, {"nz"}} : std::vector<Size>{{"nx", 2}};
  return {.sizes = sizes};
}

Description describe(const Settings& settings, const Config& config) {
  const Problem& problem = config.problem;
  Description all = description_of(config, problem.fields(), problem.dt(), problem.time_offset);
  all.settings.insert(all.settings.end(),
                      {{"walls", problem.walls == WallKind::copy ? "copy" : "linear"},
                       {"faces", problem.faces == FaceOrder::fourth ? "fourth" : "sixth"},
                       {"damping-rate", problem.damping_rate}});
  std::erase_if(all.settings, [](const auto& field) { return field.first == "sounding"; });
  all.outcome.emplace_back("initial-record", config.initial_record);
  const double cells = static_cast<double>(problem.nx) * static_cast<double>(problem.nz);
  all.scaling = scaling_of(settings);
  all.shared_bytes = find_variant(config.kernels).state_copies * problem.bytes_a_cell() * cells;
  all.grid = {problem.z_axis(), problem.x_axis()};
  all.axes = {"nx", "nz"};
  return all;
}

/// A checkpoint gives its problem as a whole, so only the settings that the user gave are read.
Job prepare(const Settings& /*with_inherited*/, const RunPlan& plan, const Sources& sources) {
  const Config config = read_config(plan, sources);
  Job job([config](const Context& context) { return run(config, context); });
  job.description = describe(sources.given, config);
  return job;
}

bool repeats_no_problem(const Settings& given) {
  return std::ranges::none_of(problem_options(),
                              [&](const Option& option) { return given.has(option.name); });
}

std::vector<Option> own_options() {
  return joined(
      {problem_options(),
       {{"initial", "FILE", "start from the NetCDF fields dens, uwnd, wwnd and theta"},
        {"initial-record", "N", "of that file, from 0, or from the end if negative (-1)"}},
       with_effect(Effect::checks, {{"benchmark", "NAME",
                                     "check the published values of straka or bryan-fritsch"}})});
}

}  // namespace

Program program() {
  std::vector<std::string> fields = names_of(output_fields);
  fields.emplace_back(pressure_field.name);
  return with_time_loop(
      {.app = app_name,
       .summary = "Dry, compressible, stratified flow in two dimensions. Units are SI.",
       .options = own_options(),
       .kernels = describe_variants(variants()),
       .reads = {"initial", "sounding"},
       .scaling = {.sizes = {{"nx"}, {"nz"}}}},
      usual_time, prepare,
      {.fields = fields,
       .starts = {"initial"},
       .keeps_reached_end = repeats_no_problem,
       .contents = [fields](const Settings& settings) {
         const bool is_single = settings.choice("precision", {"double", "single"}) == "single";
         return StoredContents{fields, variables * (is_single ? 4.0 : 8.0)};
       }});
}

}  // namespace squall::weather
