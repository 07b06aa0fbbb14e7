#include <accept/accept.hpp>
#include <accept/fault.hpp>
#include <accept/writers/writers.hpp>

#include <algorithm>

namespace squall::accept {
namespace {

Injection read_injection(const Settings& settings) {
  const std::string given = plain_word(settings.string("inject"));
  const std::string kind = given.substr(0, given.find(':'));
  const std::int64_t rank = parse_integer(given.substr(given.find(':') + 1)).value_or(-1);
  const std::vector<std::string> kinds = Fault::kinds();
  if (std::count(kinds.begin(), kinds.end(), kind) == 0 || rank < 0 || rank > 1'000'000'000) {
    settings.reject("inject", "must be flip:RANK, slow:RANK or link:RANK");
  }
  if (settings.has("save-baseline"))
    settings.reject("inject", "and --save-baseline exclude each other");
  return {kind, static_cast<int>(rank)};
}

Config read_config(const Settings& settings, const RunOptions& options) {
  Config config;
  static_cast<RunOptions&>(config) = options;
  config.level = settings.choice("level", {"quick", "full"});
  config.duration = settings.real("duration", 0, 0, 1e8);
  config.memory_share = settings.real("memory-share", 0, 1e-6, 0.95);
  config.watchdog = settings.real("watchdog", config.watchdog, 1, 1e8);
  config.allow_shared = settings.flag("allow-shared");
  if (settings.has("inject")) config.inject = read_injection(settings);
  config.baseline = settings.input_path("baseline");
  config.save_baseline = settings.string("save-baseline");
  config.report = settings.string("report");
  for (const Writer& writer : writers()) config.*writer.path = settings.string(writer.option.name);
  return config;
}

Job job_of(const Config& config) {
  return {[config](const Context& context) { return run(config, context); },
          OnSignal::request_stop};
}

}  // namespace

Result run(const Config& config, const Communicator& comm) {
  return job_of(config)(comm, config.quiet);
}

Program program() {
  Program accept{
      .app = "accept",
      .summary = "Tests every rank's device and links, and names any that is wrong or slow.",
      .options = {{"level", "quick|full", "the size of the problems (quick)"},
                  {"duration", "S", "go on to soak for this many seconds, with changing data"},
                  {"baseline", "FILE", "also judge speed against this saved baseline"},
                  {"save-baseline", "FILE", "save this run's speeds, if it passes"},
                  {"memory-share", "SHARE",
                   "of free device memory to test (quick: 0.01, full: 0.8)"},
                  {"watchdog", "S", "report a rank that makes no progress for this long (300)"},
                  {"allow-shared", "", "let ranks share a GPU or cores; speed is then not judged"},
                  {"inject", "FAULT:RANK", "prove the detectors with a flip, slow or link fault"}},
      .kernels = {},
      .reads = {"baseline"},
      .writes = {"save-baseline"},
      .prepare = [](const Settings& settings, const RunOptions& options) {
        return job_of(read_config(settings, options));
      }};
  for (const Writer& writer : writers()) {
    accept.options.push_back(writer.option);
    accept.writes.push_back(writer.option.name);
  }
  return accept;
}

}  // namespace squall::accept
