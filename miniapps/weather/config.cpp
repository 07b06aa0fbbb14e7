#include <atmosphere/sounding_file.hpp>
#include <weather/checks/checks.hpp>
#include <weather/io/initial_file.hpp>
#include <weather/io/stored_problem.hpp>
#include <weather/problem/problem_settings.hpp>
#include <weather/solver/variants.hpp>
#include <weather/unused_settings.hpp>
#include <weather/weather.hpp>

#include <squall/simulation/continuation.hpp>

namespace squall::weather {
namespace {

using atmosphere::read_sounding;
using Ranks = std::optional<Communicator>;

Communicator readers(const Ranks& ranks) { return ranks.value_or(Communicator::without_mpi()); }

/// The problem of the run that wrote the initial file, or else that of the case, on its grid.
Problem problem_of_initial_file(const Settings& settings, const InitialFile& file) {
  Problem problem = case_of(settings);
  if (!settings.has("case")) problem = file.problem().value_or(problem);
  problem.length = settings.real("length", problem.length, 1, 1e9);
  problem.height = settings.real("height", problem.height, 1, 1e6);
  file.set_grid(problem);
  problem.bubbles.clear();
  problem.time_offset = 0;
  return problem;
}

/// Without a `cfl` from the user, lowers the problem's to `safe`.
void settle_cfl(const Settings& settings, double safe, Problem& problem) {
  if (safe == 0) {
    settings.reject(problem.hyperviscosity > 1 ? "hyperviscosity" : "cfl",
                    "cannot be used: no time step makes this run stable");
  }
  if (settings.has("cfl") || safe >= problem.cfl) return;
  settings.notes().assumed("--cfl ", safe, ", since ", problem.cfl,
                           " is not safe for the sound, wind and damping of this problem");
  problem.cfl = safe;
}

Problem new_problem(const Settings& settings, const Config& config, const Ranks& ranks) {
  std::optional<InitialFile> file;
  if (!config.initial.empty())
    file.emplace(readers(ranks), config.initial, config.initial_record, settings.notes());
  const Problem base = file ? problem_of_initial_file(settings, *file) : case_of(settings);
  Problem problem = overridden(base, settings, read_sounding(settings, ranks));
  if (std::min(problem.nx, problem.nz) < sweep_reach) return problem;  // It will be refused.
  account_for_start(settings, base, problem, file ? &*file : nullptr);
  account_for_forcing(settings, problem);
  const StepLimits limits(problem, file ? file->summarize(problem) : std::vector<RowSummary>());
  settle_cfl(settings, limits.safe_cfl(), problem);
  return problem;
}

/// A restart keeps its time step. So does a branch, unless its new physics needs a shorter one.
Problem continued_problem(const Settings& settings, const Config& config, CheckpointHeader& header,
                          const Ranks& ranks) {
  const Problem base = checkpoint_problem(header, config.continued());
  Problem problem = overridden(base, settings, read_sounding(settings, ranks));
  if (!config.restart.empty() || std::min(problem.nx, problem.nz) < sweep_reach) return problem;
  if (problem.updraft != base.updraft || problem.inflow != base.inflow)
    account_for_forcing(settings, problem);
  if (const double safe = StepLimits(problem).safe_cfl(); safe < StepLimits(base).safe_cfl())
    settle_cfl(settings, safe, problem);
  return problem;
}

/// A benchmark that was asked for must be checked, unless flags have changed its deck's problem.
void check_benchmark_applies(const Config& config, const Sources& sources) {
  const std::string obstacle =
      obstacle_to_benchmark(config.benchmark, config.problem, config.schedule().end());
  if (!obstacle.empty() && (sources.given.has_flag("benchmark") || sources.keeps_to_deck()))
    sources.given.reject("benchmark", "cannot be checked: it is " + obstacle);
}

}  // namespace

Config read_config(const RunPlan& plan, const Sources& sources) {
  const Settings& settings = sources.given;
  Config config(plan);
  if (plan.branch.empty()) config.initial = settings.input_path("initial");
  config.initial_record = settings.integer("initial-record", -1, -most_cells, most_cells);
  if (config.initial.empty()) settings.unused("initial-record", {"branch"}, "needs --initial FILE");
  std::optional<CheckpointHeader> header = sources.header;
  config.problem = header ? continued_problem(settings, config, *header, sources.ranks)
                          : new_problem(settings, config, sources.ranks);
  const Problem& problem = config.problem;
  problem.require_room_for_a_sweep();
  if (header)
    require_continuable(*header, config, problem.fields(), problem.dt(), Problem::physics());
  if (problem.reach() > find_variant(config.kernels).reach) {
    if (settings.has("kernels"))
      settings.reject("kernels", "has no sixth-order faces; use --kernels staged");
    config.kernels = "staged";
  }
  config.benchmark = settings.choice("benchmark", {"none", "straka", "bryan-fritsch"});
  check_benchmark_applies(config, sources);
  return config;
}

}  // namespace squall::weather
