#include <weather/problem/problem_settings.hpp>
#include <weather/solver/variants.hpp>
#include <weather/weather.hpp>

#include <squall/simulation/time_loop_program.hpp>

namespace squall::weather {
namespace {

Scaling scaling_of(const Settings& settings) {
  if (settings.has("initial")) return {.obstacle = "--initial takes the grid from a file"};
  if (settings.has_flag("digest")) return {.obstacle = "--digest is that of one grid"};
  if (plain_word(settings.string("benchmark", "none")) != "none")
    return {.obstacle = "--benchmark needs its whole time; add --benchmark none"};
  const std::vector<Size> sizes =
      settings.has("nz") ? std::vector<Size>{{"nx"}, {"nz"}} : std::vector<Size>{{"nx", 2}};
  return scaling_in_time({.sizes = sizes}, settings);
}

Description description_of(const Settings& settings, const Config& config) {
  const Problem& problem = config.problem;
  const Schedule schedule = config.schedule();
  Fields all = problem.fields();
  all.insert(all.end(), {{"time", schedule.end()},
                         {"steps", schedule.steps()},
                         {"kernels", config.kernels},
                         {"walls", problem.walls == WallKind::copy ? "copy" : "linear"},
                         {"faces", problem.faces == FaceOrder::fourth ? "fourth" : "sixth"},
                         {"damping-rate", problem.damping_rate}});
  std::erase_if(all, [](const auto& field) { return field.first == "sounding"; });
  const double cells = static_cast<double>(problem.nx) * static_cast<double>(problem.nz);
  return {
      .settings = all,
      .scaling = scaling_of(settings),
      .shared_bytes = find_variant(config.kernels).state_copies * problem.bytes_a_cell() * cells,
      .grid = {problem.z_axis(), problem.x_axis()},
      .axes = {"nx", "nz"}};
}

Job prepare(const Settings& settings, const RunOptions& options) {
  const auto is_given = [&](const char* key) { return settings.has(key); };
  if (std::ranges::none_of(std::array{"restart", "branch", "initial", "sounding"}, is_given)) {
    const Config config = read_config(settings, options, std::nullopt);
    Job job([config](const Context& context) { return run(config, context); },
            on_signal_for(settings));
    job.description = description_of(settings, config);
    return job;
  }
  check_plan(settings, options);
  // The ranks read files together, so this config has to wait for the job's communicator.
  Job job(
      [settings, options](const Context& context) {
        return run(read_config(settings, options, context.comm), context);
      },
      on_signal_for(settings));
  job.description.scaling = {.obstacle = "an input file is not here"};
  job.describe_from_files = [settings, options](const Communicator& comm) {
    return description_of(settings, read_config(settings, options, comm));
  };
  return job;
}

std::vector<Option> own_options() {
  return joined(
      {problem_options(),
       {{"initial", "FILE", "start from the NetCDF fields dens, uwnd, wwnd and theta"},
        {"initial-record", "N", "of that file, from 0, or from the end if negative (-1)"}},
       with_effect(Effect::checks,
                   {{"repeats", "N", "run this often, compare, and report the median time (1)"},
                    {"benchmark", "NAME", "check the published values of straka or bryan-fritsch"},
                    {"digest", "HEX", "the digest that the run must end with"}})});
}

}  // namespace

Program program() {
  return with_time_loop_flags(
      {.app = app_name,
       .summary = "Dry, compressible, stratified flow in two dimensions. Units are SI.",
       .options = own_options(),
       .kernels = describe_variants(variants()),
       .reads = {"initial", "sounding"},
       .prepare = prepare,
       .scaling = {.sizes = {{"nx"}, {"nz"}}}},
      usual_time);
}

}  // namespace squall::weather
