#include <weather/problem_settings.hpp>
#include <weather/schedule.hpp>
#include <weather/variants.hpp>
#include <weather/weather.hpp>

namespace squall::weather {
namespace {

std::vector<std::string> input_keys() { return {"restart", "branch", "initial", "sounding"}; }

OnSignal on_signal(bool has_checkpoint) {
  return has_checkpoint ? OnSignal::request_stop : OnSignal::terminate;
}

Scaling scaling_of(const Settings& settings) {
  for (const char* const key : {"restart", "branch", "initial"}) {
    if (settings.has(key)) return {.obstacle = text("--", key, " takes the grid from a file")};
  }
  if (settings.has_flag("digest")) return {.obstacle = "--digest is that of one grid"};
  if (plain_word(settings.string("benchmark", "none")) != "none")
    return {.obstacle = "--benchmark needs its whole time; add --benchmark none"};
  Scaling scaling{.sizes = {{"nx", 2}}, .durations = {"output-every", "checkpoint-every"}};
  if (settings.has("nz")) scaling.sizes = {{"nx"}, {"nz"}};
  if (settings.one_of({"time", "steps"}) != "steps") scaling.durations.emplace_back("time");
  return scaling;
}

Description description_of(const Settings& settings, const Config& config) {
  const Problem& problem = config.problem;
  const Schedule schedule(config);
  Fields all = problem.fields();
  all.insert(all.end(), {{"time", schedule.time_after(schedule.steps())},
                         {"steps", schedule.steps()},
                         {"kernels", config.kernels},
                         {"walls", problem.walls == WallKind::copy ? "copy" : "linear"},
                         {"faces", problem.faces == FaceOrder::fourth ? "fourth" : "sixth"},
                         {"damping-rate", problem.damping_rate}});
  std::erase_if(all, [](const auto& field) { return field.first == "sounding"; });
  const double cells = static_cast<double>(problem.nx) * static_cast<double>(problem.nz);
  return {all, scaling_of(settings),
          find_variant(config.kernels).state_copies * problem.bytes_a_cell() * cells};
}

Job job_of(const Config& config) {
  return {[config](const Context& context) { return run(config, context); },
          on_signal(!config.checkpoint.empty())};
}

Job prepare(const Settings& settings, const RunOptions& options) {
  if (std::ranges::none_of(input_keys(),
                           [&](const std::string& key) { return settings.has(key); })) {
    const Config config = read_config(settings, options, std::nullopt);
    Job job = job_of(config);
    job.description = description_of(settings, config);
    return job;
  }
  // The ranks read files together, so this config has to wait for the job's communicator.
  Job job(
      [settings, options](const Context& context) {
        return run(read_config(settings, options, context.comm), context);
      },
      on_signal(settings.has("checkpoint")));
  job.description.scaling = {.obstacle = "an input file is not here"};
  job.describe_from_files = [settings, options](const Communicator& comm) {
    return description_of(settings, read_config(settings, options, comm));
  };
  return job;
}

std::vector<Option> all_options() {
  return joined(
      {problem_options(),
       {{"time", "S", "simulated seconds from the start (400)"},
        {"steps", "N", "or steps from the start"},
        {"initial", "FILE", "start from the NetCDF fields dens, uwnd, wwnd and theta"},
        {"initial-record", "N", "of that file, from 0, or from the end if negative (-1)"},
        {"restart", "FILE", "continue a checkpoint's problem, and append to the output"},
        {"branch", "FILE", "go on from a checkpoint with other physics, in a new output"},
        {"wall-time", "S", "stop cleanly after this many real seconds"}},
       with_effect(Effect::checks,
                   {{"repeats", "N", "run this often, compare, and report the median time (1)"},
                    {"benchmark", "NAME", "check the published values of straka or bryan-fritsch"},
                    {"digest", "HEX", "the digest that the run must end with"}}),
       with_effect(
           Effect::none,
           {{"output-every", "S", "simulated seconds between records (first and last only)"},
            {"start-date", "YYYY-MM-DD[Thh:mm:ss]", "count the output's times from this date"},
            {"checkpoint", "FILE", "write one at the end, and on SIGTERM or SIGUSR1"},
            {"checkpoint-every", "S", "simulated seconds between checkpoints"}})});
}

}  // namespace

Result run(const Config& config, const Communicator& comm) {
  return job_of(config)(comm, config.quiet);
}

Program program() {
  return {.app = "weather",
          .summary = "Dry, compressible, stratified flow in two dimensions. Units are SI.",
          .options = all_options(),
          .kernels = describe_variants(variants()),
          .reads = input_keys(),
          .writes = {"checkpoint"},
          .prepare = prepare,
          .in_place = {{.output = "checkpoint", .input = "restart"}},
          .in_netcdf = {"checkpoint"},
          .begins_itself = true,
          .figure_of_merit = "cell_steps_per_second",
          .scaling = {.sizes = {{"nx"}, {"nz"}}, .durations = {"time"}}};
}

}  // namespace squall::weather
