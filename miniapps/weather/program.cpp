#include <weather/problem_settings.hpp>
#include <weather/variants.hpp>
#include <weather/weather.hpp>

namespace squall::weather {
namespace {

std::vector<std::string> input_keys() { return {"restart", "branch", "initial", "sounding"}; }

OnSignal on_signal(bool has_checkpoint) {
  return has_checkpoint ? OnSignal::request_stop : OnSignal::terminate;
}

Job job_of(const Config& config) {
  return {[config](const Context& context) { return run(config, context); },
          on_signal(!config.checkpoint.empty())};
}

Job prepare(const Settings& settings, const RunOptions& options) {
  if (std::ranges::none_of(input_keys(), [&](const std::string& key) { return settings.has(key); }))
    return job_of(read_config(settings, options));
  // The ranks read files together, so this config has to wait for the job's communicator.
  return {[settings, options](const Context& context) {
            return run(read_config(settings, options, context.comm), context);
          },
          on_signal(settings.has("checkpoint"))};
}

std::vector<Option> all_options() {
  std::vector<Option> options = problem_options();
  options.insert(
      options.end(),
      {{"time", "S", "simulated seconds from the start (400)"},
       {"steps", "N", "or steps from the start"},
       {"initial", "FILE", "start from the NetCDF fields dens, uwnd, wwnd and theta"},
       {"initial-record", "N", "of that file, from 0, or from the end if negative (-1)"},
       {"output-every", "S", "simulated seconds between records (first and last only)"},
       {"start-date", "YYYY-MM-DD[Thh:mm:ss]", "count the output's times from this date"},
       {"checkpoint", "FILE", "write one at the end, and on SIGTERM or SIGUSR1"},
       {"checkpoint-every", "S", "simulated seconds between checkpoints"},
       {"restart", "FILE", "continue a checkpoint's problem, and append to the output"},
       {"branch", "FILE", "go on from a checkpoint with other physics, in a new output"},
       {"wall-time", "S", "stop cleanly after this many real seconds"},
       {"repeats", "N", "run this often, and report the median time (1)"},
       {"benchmark", "NAME", "check the published values of straka or bryan-fritsch"},
       {"digest", "HEX", "the digest that the run must end with"}});
  return options;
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
          .in_netcdf = {"checkpoint"}};
}

}  // namespace squall::weather
