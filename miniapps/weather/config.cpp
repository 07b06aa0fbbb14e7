#include <weather/io/checkpoint.hpp>
#include <weather/io/initial_file.hpp>
#include <weather/io/sounding_file.hpp>
#include <weather/io/start_date.hpp>
#include <weather/problem_settings.hpp>
#include <weather/schedule.hpp>
#include <weather/variants.hpp>
#include <weather/weather.hpp>

#include <squall/io/files.hpp>

namespace squall::weather {
namespace {

Sounding read_sounding(const Settings& settings, const Communicator& comm) {
  constexpr std::size_t most_bytes = std::size_t{4} << 20;
  const std::string path = settings.input_path("sounding");
  if (path.empty()) return {};
  std::string content;
  comm.on_root([&] { content = read_text("sounding", path, most_bytes); });
  return parse_sounding(comm.broadcast(content), path);
}

/// The problem of the run that wrote the initial file, or else that of the case, on its grid.
Problem problem_of_initial_file(const Settings& settings, const Config& config,
                                const Communicator& comm) {
  const InitialFile file(comm, config.initial, config.initial_record);
  Problem problem = case_of(settings);
  if (!settings.has("case")) problem = file.problem().value_or(problem);
  problem.length = settings.real("length", problem.length, 1, 1e9);
  problem.height = settings.real("height", problem.height, 1, 1e6);
  file.set_grid(problem);
  problem.bubbles.clear();
  problem.time_offset = 0;
  return problem;
}

void read_duration(const Settings& settings, Config& config) {
  if (settings.one_of({"time", "steps"}) == "steps") {
    config.steps = settings.integer("steps", 0, 0, Schedule::most_steps);
    return;
  }
  config.time = settings.real("time", config.time, 0, 1e15);
  if (Schedule(config).steps() > Schedule::most_steps) {
    settings.reject("time",
                    text("would take more than the limit of ", Schedule::most_steps, " steps"));
  }
}

void read_output_period(const Settings& settings, Config& config) {
  config.output_every = settings.real("output-every", config.output_every, 0, 1e15);
}

/// The problem that a checkpoint is of. A restart that repeats nothing also keeps to its plan.
Problem problem_of_checkpoint(const Settings& settings, Config& config, const Communicator& comm) {
  const bool restarts = !config.restart.empty();
  const CheckpointHeader header =
      read_checkpoint_header(restarts ? config.restart : config.branch, comm);
  // A job script repeats its first command with --restart, which then takes the place of these.
  for (const char* const key : {"branch", "initial"}) {
    if (restarts && settings.has(key) && header.problem.origin.empty())
      settings.reject(key, text("is not what the simulation in ", config.restart, " began with"));
  }
  const auto is_given = [&](const Option& option) { return settings.has(option.name); };
  if (restarts && std::ranges::none_of(problem_options(), is_given)) {
    config.problem = header.problem;
    if (settings.one_of({"time", "steps"}).empty()) read_duration(header.plan, config);
    read_output_period(header.plan, config);
  }
  return header.problem;
}

/// Sets what decides the final state: where the run starts, its problem, and where it ends.
void read_simulation(const Settings& settings, Config& config, const Communicator& comm) {
  config.branch = settings.input_path("branch");
  config.initial = settings.input_path("initial");
  config.initial_record = settings.integer("initial-record", -1, -most_cells, most_cells);
  if (settings.has("initial-record") && config.initial.empty())
    settings.reject("initial-record", "needs --initial FILE");
  const bool continues = !config.restart.empty() || !config.branch.empty();
  const Problem base = continues                 ? problem_of_checkpoint(settings, config, comm)
                       : !config.initial.empty() ? problem_of_initial_file(settings, config, comm)
                                                 : case_of(settings);
  config.problem = overridden(base, settings, read_sounding(settings, comm));
  read_duration(settings, config);
}

/// Whether the flags leave the final state as the deck alone would have it.
bool keeps_to_deck(const Settings& settings, const Config& config, const Communicator& comm) {
  for (const char* const key : {"branch", "initial", "initial-record", "sounding"}) {
    if (settings.has_flag(key)) return false;
  }
  Config deck;
  deck.restart = settings.deck_only().input_path("restart");
  read_simulation(settings.deck_only(), deck, comm);
  if (!deck.branch.empty() || !deck.initial.empty()) {  // Only the run itself sets these.
    deck.problem.origin = config.problem.origin;
    deck.problem.time_offset = config.problem.time_offset;
  }
  return deck.problem.identity() == config.problem.identity() && Schedule(deck) == Schedule(config);
}

/// A deck's digest belongs to the deck's own problem, so flags that change the problem set it
/// aside.
void read_digest(const Settings& settings, Config& config, const Communicator& comm) {
  if (!settings.has("digest")) return;
  const auto digest = parse_digest(settings.string("digest"));
  if (!digest) settings.reject("digest", "must be 16 hexadecimal digits, in quotes in a deck");
  config.digest_is_decks = !settings.has_flag("digest");
  if (config.digest_is_decks && !keeps_to_deck(settings, config, comm)) {
    config.digest_skipped = "flags have changed the deck's problem";
  } else if (config.digest_is_decks && !find_variant(config.kernels).portable_bits) {
    config.digest_skipped = "the " + config.kernels + " kernels depend on the platform's pow";
  } else {
    config.digest = digest;
  }
}

}  // namespace

Config read_config(const Settings& settings, const RunOptions& options, const Communicator& comm) {
  Config config;
  static_cast<RunOptions&>(config) = options;
  config.restart = settings.input_path("restart");
  read_simulation(settings, config, comm);
  if (settings.has("bubble") && config.restart.empty() && config.branch.empty())
    check_bubbles(settings, config.problem);
  if (!settings.has("kernels") && config.problem.reach() > find_variant(config.kernels).reach)
    config.kernels = "staged";
  read_output_period(settings, config);
  config.checkpoint = settings.string("checkpoint");
  config.checkpoint_every = settings.real("checkpoint-every", 0, 0, 1e15);
  if (config.checkpoint_every > 0 && config.checkpoint.empty())
    settings.reject("checkpoint-every", "needs --checkpoint FILE");
  config.start_date = settings.string("start-date");
  if (settings.has("start-date") && !parse_date(config.start_date))
    settings.reject("start-date", "must be a date in UTC, as in 2020-06-01 or 2020-06-01T12:30:00");
  config.wall_time = settings.real("wall-time", 0, 0, 1e9);
  config.repeats = settings.integer("repeats", 1, 1, 1'000'000);
  for (const char* const key : {"restart", "wall-time"}) {
    if (config.repeats > 1 && settings.has(key))
      settings.reject("repeats", text("times whole runs, and cannot be used with --", key));
  }
  config.benchmark = settings.choice("benchmark", {"none", "straka", "bryan-fritsch"});
  read_digest(settings, config, comm);
  return config;
}

Config read_config(const Settings& settings, const RunOptions& options) {
  return read_config(settings, options, Communicator(MPI_COMM_SELF));
}

}  // namespace squall::weather
