#include <atmosphere/sounding_file.hpp>
#include <weather/checks/checks.hpp>
#include <weather/io/initial_file.hpp>
#include <weather/io/stored_problem.hpp>
#include <weather/problem/problem_settings.hpp>
#include <weather/solver/variants.hpp>
#include <weather/unused_settings.hpp>
#include <weather/weather.hpp>

#include <squall/runtime/table.hpp>
#include <squall/simulation/continuation.hpp>

namespace squall::weather {
namespace {

using atmosphere::read_sounding;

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

/// Notes the settings that a checkpoint supplies, and that are not the usual ones of its case.
void note_inherited(const Settings& settings, const Problem& stored, const std::string& path) {
  const Fields usual = standard_case(stored.name, stored.length).fields();
  std::vector<std::string> taken;
  for (const auto& field : stored.fields()) {
    const auto& [name, value] = field;
    const bool is_usual =
        name != "case" && name != "length" && std::ranges::count(usual, field) > 0;
    if (!is_usual && !settings.has(plain_word(name)))
      taken.push_back(name + '=' + value_text(value));
  }
  if (!taken.empty()) settings.notes().assumed("from ", path, ": ", comma_list(taken));
}

/// The problem that a checkpoint is of. The config takes over its plan.
Problem problem_of_checkpoint(const Settings& settings, Config& config, CheckpointHeader& header) {
  const std::string& path = config.continued();
  Problem problem = checkpoint_problem(header, path);
  note_inherited(settings, problem, path);
  const auto is_given = [&](const Option& option) { return settings.has(option.name); };
  const bool repeats_nothing = std::ranges::none_of(problem_options(), is_given);
  inherit_plan(header, settings, !config.restart.empty() && repeats_nothing, config);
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
  const Outlook outlook(problem, file ? file->summarize(problem) : std::vector<RowSummary>());
  settle_cfl(settings, outlook.safe_cfl(), problem);
  return problem;
}

/// A restart keeps its time step. So does a branch, unless its new physics needs a shorter one.
Problem continued_problem(const Settings& settings, Config& config, CheckpointHeader& header,
                          const Ranks& ranks) {
  const Problem base = problem_of_checkpoint(settings, config, header);
  Problem problem = overridden(base, settings, read_sounding(settings, ranks));
  if (!config.restart.empty() || std::min(problem.nx, problem.nz) < sweep_reach) return problem;
  if (problem.updraft != base.updraft || problem.inflow != base.inflow)
    account_for_forcing(settings, problem);
  if (const double safe = Outlook(problem).safe_cfl(); safe < Outlook(base).safe_cfl())
    settle_cfl(settings, safe, problem);
  return problem;
}

/// Sets what decides the final state: where the run starts, its problem, and where it ends. Returns
/// the header of the checkpoint that it continues.
std::optional<CheckpointHeader> read_simulation(const Settings& settings, Config& config,
                                                const Ranks& ranks) {
  if (const std::string source = settings.one_of({"branch", "initial"}); !source.empty())
    (source == "branch" ? config.branch : config.initial) = settings.input_path(source);
  config.initial_record = settings.integer("initial-record", -1, -most_cells, most_cells);
  if (config.initial.empty()) settings.unused("initial-record", {"branch"}, "needs --initial FILE");
  std::optional<CheckpointHeader> header;
  if (!config.continued().empty())
    header = read_checkpoint_header(config.continued(), app_name, readers(ranks));
  config.problem = header ? continued_problem(settings, config, *header, ranks)
                          : new_problem(settings, config, ranks);
  read_end(settings, config);
  if (config.schedule().steps() > Schedule::most_steps)
    settings.reject("time",
                    text("would take more than the limit of ", Schedule::most_steps, " steps"));
  if (header && !settings.has("time") && !settings.has("steps")) {
    settings.notes().assumed("the run ends at ", config.schedule().end(), " s");
  }
  return header;
}

/// Whether the flags leave the final state as the deck alone would have it.
bool keeps_to_deck(const Settings& settings, const Config& config, const Ranks& ranks) {
  for (const char* const key : {"branch", "initial", "initial-record", "sounding"}) {
    if (settings.has_flag(key)) return false;
  }
  Config deck;
  deck.restart = settings.deck_only().input_path("restart");
  read_simulation(settings.deck_only(), deck, ranks);
  if (!deck.branch.empty() || !deck.initial.empty()) {  // Only the run itself sets these.
    deck.problem.origin = config.problem.origin;
    deck.problem.time_offset = config.problem.time_offset;
  }
  return deck.problem.identity() == config.problem.identity() &&
         deck.schedule() == config.schedule();
}

/// A benchmark that was asked for must be checked, unless flags have changed its deck's problem.
void check_benchmark_applies(const Settings& settings, const Config& config, const Ranks& ranks) {
  const std::string obstacle =
      obstacle_to_benchmark(config.benchmark, config.problem, config.schedule().end());
  if (!obstacle.empty() &&
      (settings.has_flag("benchmark") || keeps_to_deck(settings, config, ranks)))
    settings.reject("benchmark", "cannot be checked: it is " + obstacle);
}

/// A deck's digest belongs to the deck's own problem, so flags that change the problem set it
/// aside.
void read_digest(const Settings& settings, Config& config, const Ranks& ranks) {
  if (!settings.has("digest")) return;
  const auto digest = parse_digest(settings.string("digest"));
  if (!digest)
    settings.reject_value("digest", "must be 16 hexadecimal digits, in quotes in a deck");
  config.digest_is_decks = !settings.has_flag("digest");
  if (config.digest_is_decks && !keeps_to_deck(settings, config, ranks)) {
    config.digest_skipped = "flags have changed the deck's problem";
  } else if (config.digest_is_decks && !find_variant(config.kernels).portable_bits) {
    config.digest_skipped = "the " + config.kernels + " kernels depend on the platform's pow";
  } else {
    config.digest = digest;
  }
}

}  // namespace

Config read_config(const Settings& settings, const RunOptions& options, const Ranks& ranks) {
  Config config;
  static_cast<RunOptions&>(config) = options;
  config.restart = settings.input_path("restart");
  const std::optional<CheckpointHeader> header = read_simulation(settings, config, ranks);
  const Problem& problem = config.problem;
  require(std::min(problem.nx, problem.nz) >= sweep_reach, "the grid of ", problem.nx, " x ",
          problem.nz,
          " cells is too small for any number of ranks: each needs a block of at least ",
          sweep_reach, " x ", sweep_reach);
  if (header)
    require_continuable(*header, config, problem.fields(), problem.dt(), Problem::physics());
  if (problem.reach() > find_variant(config.kernels).reach) {
    if (settings.has("kernels"))
      settings.reject("kernels", "has no sixth-order faces; use --kernels staged");
    config.kernels = "staged";
  }
  config.repeats = settings.integer("repeats", 1, 1, 1'000'000);
  for (const char* const key : {"restart", "wall-time"}) {
    if (config.repeats > 1 && settings.has(key))
      settings.reject("repeats", text("times whole runs, and cannot be used with --", key));
  }
  config.benchmark = settings.choice("benchmark", {"none", "straka", "bryan-fritsch"});
  check_benchmark_applies(settings, config, ranks);
  read_digest(settings, config, ranks);
  read_files(settings, config);
  return config;
}

}  // namespace squall::weather
