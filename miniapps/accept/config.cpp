#include <accept/accept.hpp>
#include <accept/contract/baseline.hpp>
#include <accept/fault.hpp>
#include <accept/reports.hpp>
#include <accept/writers/writers.hpp>

#include <algorithm>

namespace squall::accept {
namespace {

Injection read_injection(const Settings& settings) {
  std::vector<std::string> parts;
  std::istringstream given(plain_word(settings.string("inject")) + ':');
  for (std::string part; std::getline(given, part, ':');) parts.push_back(part);
  const std::vector<std::string> kinds = Fault::kinds();
  const std::int64_t rank = parts.size() > 1 ? parse_integer(parts[1]).value_or(-1) : -1;
  const auto percent =
      parts.size() == 3 && parts[0] == "slow" ? parse_real(parts[2]) : std::nullopt;
  if (std::count(kinds.begin(), kinds.end(), parts[0]) == 0 || rank < 0 || rank > 1'000'000'000 ||
      (parts.size() > 2 && !(percent > 0 && percent <= 99))) {
    settings.reject("inject", "must be FAULT:RANK with one of the faults " + comma_list(kinds) +
                                  ", or slow:RANK:PERCENT with PERCENT above 0 and up to 99");
  }
  if (settings.has("save-baseline"))
    settings.reject("inject", "and --save-baseline exclude each other");
  return {parts[0], static_cast<int>(rank), percent};
}

std::optional<double> read_percent(const Settings& settings, const std::string& key) {
  return settings.has(key) ? std::optional(settings.real(key, 0, 0.1, 100)) : std::nullopt;
}

Config read_config(const Settings& settings, const RunOptions& options) {
  Config config;
  static_cast<RunOptions&>(config) = options;
  config.level = settings.choice("level", {"quick", "full"});
  config.duration = settings.real("duration", 0, 0, 1e8);
  config.memory_share = settings.real("memory-share", 0, 1e-6, 0.95);
  config.allow_shared = settings.flag("allow-shared");
  if (settings.has("inject")) config.inject = read_injection(settings);
  // Nobody should wait five minutes for a hang of their own making.
  if (config.inject && config.inject->kind == "hang" && config.level == "quick")
    config.watchdog = 20;
  config.watchdog = settings.real("watchdog", config.watchdog, 1, 1e8);
  config.tolerance = read_percent(settings, "tolerance");
  config.link_tolerance = read_percent(settings, "link-tolerance");
  for (const char* const key : {"tolerance", "link-tolerance"}) {
    if (config.allow_shared && settings.has_flag(key))
      settings.reject(key, "has no effect, since --allow-shared leaves speed unjudged");
  }
  config.workloads = settings.list("workload");
  config.contract = settings.input_path("contract");
  config.baseline = settings.input_path("baseline");
  config.save_baseline = settings.string("save-baseline");
  config.report = settings.string("report");
  for (const Writer& writer : writers()) config.*writer.path = settings.string(writer.option.name);
  return config;
}

/// A flaw should show before a job is queued. In a run, rank 0 alone reads these files.
void check_files(const Config& config) try {
  describe_programs(config.workloads);
  if (!config.contract.empty()) read_contract(config.contract);
  if (!config.baseline.empty()) check_baseline(config.baseline, config.level);
} catch (const Error& error) {
  throw BadValue(error.what());
}

Job job_of(const Config& config) {
  Job job([config](const Context& context) { return run(config, context); },
          OnSignal::request_stop);
  job.description.least_seconds = config.duration;
  if (config.inject)
    job.description.require_enough_ranks = std::bind_front(check_injection_fits, *config.inject);
  job.describe_from_files = [config, description = job.description](const Communicator& /*comm*/) {
    check_files(config);
    return description;
  };
  return job;
}

}  // namespace

void check_injection_fits(const Injection& inject, int ranks) {
  require(inject.rank < ranks, "--inject names rank ", inject.rank, ", but the last rank is ",
          ranks - 1);
  require(ranks > 1 || !Fault::needs_other_ranks(inject.kind), "--inject ", inject.kind,
          " needs at least two ranks");
}

Program program() {
  Program accept{
      .app = "accept",
      .summary = "Tests every rank's device and links, and names any that is wrong or slow.",
      .options = joined(
          {{{"level", "quick|full", "the size of the problems (quick)"}},
           with_effect(
               Effect::checks,
               {{"duration", "S", "go on to soak for this many seconds, with changing data"},
                {"workload", "COMMAND", "also screen with a mini-app of your own; may be repeated",
                 true},
                {"contract", "FILE.toml", "hold the machine to what this contract promises"},
                {"baseline", "FILE", "also judge speed against this saved baseline"},
                {"memory-share", "SHARE",
                 "of free memory to test (quick: 0.01; full: 0.8, and 0.25 beside a GPU)"},
                {"tolerance", "PERCENT",
                 "the shortfall that makes a device slow (by default from 6 to 30)"},
                {"link-tolerance", "PERCENT", "the same for a link (30)"},
                {"watchdog", "S", "report a rank that makes no progress for this long (300)"},
                {"allow-shared", "", "let ranks share a GPU or cores; speed is then not judged"},
                {"inject", "FAULT:RANK",
                 "prove the detectors: flip, link, memory, product, transient, hang, die, slow"}}),
           with_effect(Effect::none,
                       {{"save-baseline", "FILE", "save this run's speeds, if it passes"}})}),
      .kernels = {},
      .reads = {"contract", "baseline"},
      .writes = {"save-baseline"},
      .prepare = [](const Settings& settings,
                    const RunOptions& options) { return job_of(read_config(settings, options)); },
      .before_start = retire_old_reports,
      .on_signal = OnSignal::request_stop,
      .figure_of_merit = "",
      .scaling = {.by_itself = true}};
  for (const Writer& writer : writers()) {
    accept.options.push_back(writer.option);
    accept.options.back().effect = Effect::none;
    accept.writes.push_back(writer.option.name);
  }
  return accept;
}

}  // namespace squall::accept
