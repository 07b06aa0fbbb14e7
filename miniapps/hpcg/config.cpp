#include <hpcg/hpcg.hpp>
#include <hpcg/solver/variants.hpp>

namespace squall::hpcg {
namespace {

constexpr std::array extent_keys{"nx", "ny", "nz"};
constexpr std::array rank_keys{"npx", "npy", "npz"};

Request read_request(const Settings& settings) {
  Request request;
  for (int d = 0; d < 3; ++d) {
    if (settings.one_of({extent_keys[d], "memory-share"}) == extent_keys[d]) {
      request.sides[d] = settings.integer(extent_keys[d], 0, 1, most_side);
      if (const std::string flaw = flaw_of_side(request.sides[d]); !flaw.empty())
        settings.reject_value(extent_keys[d], flaw);
    }
    request.ranks[d] = settings.integer(rank_keys[d], 0, 0, 1'000'000);
  }
  if (settings.has("memory-share") && request.sides == Point{})
    request.memory_share = settings.real("memory-share", 0, 1e-9, 1);
  if (settings.has("rt")) request.seconds = settings.real("rt", 0, 0, most_seconds);
  request.dat = settings.input_path("dat");
  return request;
}

Config read_config(const Settings& settings, const RunOptions& options) {
  Config config;
  static_cast<RunOptions&>(config) = options;
  config.request = read_request(settings);
  config.result_file = settings.string("result");
  if (settings.has("inject")) {
    config.inject = settings.choice("inject", {"unsymmetric", "skip-colour"});
    if (config.kernels != "tuned") settings.reject("inject", "needs --kernels tuned");
  }
  return config;
}

Description describe(const Config& config, const Communicator& comm) {
  const Request request = complete(config.request, comm, {});
  Description description;
  description.least_seconds = *request.seconds;
  description.settings = {{"rt", *request.seconds}};
  description.require_enough_ranks = [=](int ranks) { arrange_ranks(request.ranks, ranks); };
  for (int d = 0; d < 3; ++d) {
    if (request.ranks[d] > 0) description.settings.emplace_back(rank_keys[d], request.ranks[d]);
    if (!request.memory_share) description.settings.emplace_back(extent_keys[d], request.sides[d]);
  }
  if (!request.memory_share) description.own_bytes = bytes_needed(request.sides);
  return description;
}

Job job_of(const Config& config) {
  Job job([config](const Context& context) { return run(config, context); });
  job.describe_from_files = std::bind_front(describe, config);
  return job;
}

}  // namespace

std::vector<std::string> with_flag_names(std::vector<std::string> command) {
  constexpr std::array flags{"--nx=", "--ny=", "--nz=", "--rt="};
  for (std::size_t n = 0;
       n < flags.size() && n + 1 < command.size() && parse_integer(command[n + 1]); ++n)
    command[n + 1].insert(0, flags[n]);
  if (command.size() > 1 && command[1].ends_with(".dat") && !command[1].starts_with('-'))
    command[1].insert(0, "--dat=");
  return command;
}

Program program() {
  return {
      .app = "hpcg",
      .summary =
          "Rates a machine by the rules of HPCG: conjugate gradients with a multigrid "
          "preconditioner.",
      .options = joined(
          {{{"nx", "N", "a rank's points along x: at least 16, and a multiple of 8 (104)"},
            {"ny", "N", "and along y (the largest extent that is given)"},
            {"nz", "N", "and along z (likewise)"},
            {"memory-share", "F",
             "or the smallest cube that fills this share of the memory, as HPCG counts it"},
            {"npx", "N", "the ranks along x (as near to a cube as they can be)"},
            {"npy", "N", "and along y"},
            {"npz", "N", "and along z"},
            {"dat", "FILE", "HPCG's input file (hpcg.dat, if it is there and no size is given)"},
            {"inject", "FAULT",
             "spoil the smoother, to see the run fail: unsymmetric or skip-colour"}},
           with_effect(
               Effect::none,
               {{"rt", "SECONDS",
                 "how long to time; 0 gives one set, and a submission needs 1800 (0)"},
                {"result", "FILE", "HPCG's result file (HPCG-Benchmark_3.1_DATE_TIME.txt)"}})}),
      .kernels = describe_variants(variants()),
      .reads = {"dat"},
      .writes = {"result"},
      .prepare = [](const Settings& settings,
                    const RunOptions& options) { return job_of(read_config(settings, options)); },
      .begins_itself = true,
      .figure_of_merit = "gflops_rating",
      .scaling = {.by_itself = true},
      .gives_evidence = true};
}

}  // namespace squall::hpcg
