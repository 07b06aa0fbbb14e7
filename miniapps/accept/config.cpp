#include <accept/accept.hpp>

namespace squall::accept {
namespace {

Injection read_injection(const Settings& settings) {
  const std::string given = plain_word(settings.string("inject"));
  const std::string kind = given.substr(0, given.find(':'));
  const std::int64_t rank = parse_integer(given.substr(given.find(':') + 1)).value_or(-1);
  if ((kind != "flip" && kind != "slow" && kind != "link") || rank < 0 || rank > 1'000'000'000) {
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
  config.junit = settings.string("junit");
  config.html = settings.string("html");
  config.metrics = settings.string("metrics");
  config.nodecheck = settings.string("nodecheck");
  return config;
}

}  // namespace

Program program() {
  return {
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
                  {"inject", "FAULT:RANK", "prove the detectors with a flip, slow or link fault"},
                  {"junit", "FILE.xml", "write the checks as JUnit XML"},
                  {"html", "FILE.html", "write a self-contained page"},
                  {"metrics", "FILE", "write the OLCF harness's metrics.txt"},
                  {"nodecheck", "FILE", "write the OLCF harness's nodecheck.txt"}},
      .kernels = {},
      .reads = {"baseline"},
      .writes = {"save-baseline", "junit", "html", "metrics", "nodecheck"},
      .prepare = [](const Settings& settings, const RunOptions& options) {
        return [config = read_config(settings, options)](const Communicator& comm) {
          return run(config, comm);
        };
      }};
}

}  // namespace squall::accept
