#include <weather/background.hpp>
#include <weather/bubbles.hpp>
#include <weather/io/start_date.hpp>
#include <weather/schedule.hpp>
#include <weather/variants.hpp>
#include <weather/weather.hpp>

#include <cmath>

namespace squall::weather {
namespace {

constexpr std::int64_t most_cells = 1'000'000'000;  // in one direction
constexpr std::size_t most_bubbles = 64;

std::vector<Bump> read_bubbles(const Settings& settings) {
  std::vector<Bump> bubbles;
  if (settings.list("bubble").size() > most_bubbles)
    fail("at most ", most_bubbles, " bubbles may be given");
  for (const std::string& entry : settings.list("bubble")) {
    if (plain_word(entry) == "none") continue;
    std::vector<double> n;
    std::istringstream items(entry);
    for (std::string item; std::getline(items, item, ',');)
      n.push_back(parse_real(item).value_or(NAN));
    if (n.size() != 5 ||
        !(std::abs(n[0]) <= 1000 && std::isfinite(n[1] + n[2]) && n[3] > 0 && n[4] > 0)) {
      settings.reject(
          "bubble",
          "must be KELVIN,X,Z,RADIUS_X,RADIUS_Z, with positive radii and at most 1000 K, or none");
    }
    bubbles.push_back({n[0], n[1], n[2], n[3], n[4]});
  }
  return bubbles;
}

Problem read_problem(const Settings& s) {
  Problem p =
      standard_case(s.choice("case", case_names()), s.real("length", Problem().length, 1, 1e9));
  p.nx = s.integer("nx", p.nx, 1, most_cells);
  p.nz = s.integer("nz", std::max<std::int64_t>(p.nx / 2, sweep_reach), 1, most_cells);
  p.height = s.real("height", p.height, 1, 1e6);
  p.theta = s.real("theta", p.theta, 100, 1000);
  p.buoyancy_frequency = s.real("buoyancy-frequency", p.buoyancy_frequency, 0, 0.05);
  p.wind = s.real("wind", p.wind, -300, 300);
  if (s.has("bubble")) p.bubbles = read_bubbles(s);
  p.bubbles_are_temperature = s.choice("bubble-kind", {"theta", "temperature"}) == "temperature";
  p.bubbles_keep_pressure = s.choice("bubble-keeps", {"density", "pressure"}) == "pressure";
  p.updraft = s.real("updraft", p.updraft, -100, 100);
  p.inflow = s.real("inflow", p.inflow, 0, 300);
  p.viscosity = s.real("viscosity", p.viscosity, 0, 1e9);
  p.hyperviscosity = s.real("hyperviscosity", p.hyperviscosity, 0, 100);
  p.cfl = s.real("cfl", p.cfl, 1e-6, 1000);
  p.single_precision = s.choice("precision", {"double", "single"}) == "single";

  if (p.buoyancy_frequency > 0 && p.buoyancy_frequency < 1e-4)
    s.reject("buoyancy-frequency", "must be 0, or at least 1e-4");
  if (p.nz >= sweep_reach && !reaches_only_air(p)) {
    s.reject("height",
             "takes the ghost cells above the top of this atmosphere, where the pressure is zero");
  }
  return p;
}

void check_bubbles(const Settings& settings, const Problem& p) {
  for (std::size_t n = 0; n < p.bubbles.size(); ++n) {
    if (touches_a_cell(p.bubbles[n], p)) continue;
    settings.reject(
        "bubble", text("cannot be used: bubble ", n + 1,
                       " touches no cell. Lengths are in metres, and the cells are ", p.dx(), " x ",
                       p.dz(), " in a domain of ", p.length, " x ", p.height));
  }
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

/// A deck's digest belongs to the deck's own problem, so flags that change the problem set it
/// aside.
void read_digest(const Settings& settings, Config& config) {
  if (!settings.has("digest")) return;
  const auto digest = parse_digest(settings.string("digest"));
  if (!digest) settings.reject("digest", "must be 16 hexadecimal digits, in quotes in a deck");
  if (!settings.has_flag("digest")) {
    Config deck;
    deck.problem = read_problem(settings.deck_only());
    read_duration(settings.deck_only(), deck);
    if (deck.problem.identity() != config.problem.identity() ||
        Schedule(deck) != Schedule(config)) {
      config.digest_skipped = "flags have changed the deck's problem";
    } else if (!find_variant(config.kernels).portable_bits) {
      config.digest_skipped = "the " + config.kernels + " kernels depend on the platform's pow";
    }
  }
  if (config.digest_skipped.empty()) config.digest = digest;
}

Job job_of(const Config& config) {
  return {[config](const Context& context) { return run(config, context); },
          config.checkpoint.empty() ? OnSignal::terminate : OnSignal::request_stop};
}

}  // namespace

Result run(const Config& config, const Communicator& comm) {
  return job_of(config)(comm, config.quiet);
}

Config read_config(const Settings& settings, const RunOptions& options) {
  Config config;
  static_cast<RunOptions&>(config) = options;
  config.problem = read_problem(settings);
  read_duration(settings, config);
  config.output_every = settings.real("output-every", 0, 0, 1e15);
  config.checkpoint = settings.string("checkpoint");
  config.checkpoint_every = settings.real("checkpoint-every", 0, 0, 1e15);
  if (config.checkpoint_every > 0 && config.checkpoint.empty())
    settings.reject("checkpoint-every", "needs --checkpoint FILE");
  config.restart = settings.input_path("restart");
  if (settings.has("bubble") && config.restart.empty()) check_bubbles(settings, config.problem);
  config.start_date = settings.string("start-date");
  if (settings.has("start-date") && !parse_date(config.start_date))
    settings.reject("start-date", "must be a date in UTC, as in 2020-06-01 or 2020-06-01T12:30:00");
  config.wall_time = settings.real("wall-time", 0, 0, 1e9);
  config.benchmark = settings.choice("benchmark", {"none", "straka", "bryan-fritsch"});
  read_digest(settings, config);
  return config;
}

Program program() {
  return {
      .app = "weather",
      .summary = "Dry, compressible, stratified flow in two dimensions. Units are SI.",
      .options = {{"case", "NAME", comma_list(case_names()) + " (" + case_names()[0] + ")"},
                  {"nx", "N", "cells across (400)"},
                  {"nz", "N", "cells up (nx / 2)"},
                  {"time", "S", "simulated seconds from the start (400)"},
                  {"steps", "N", "or steps from the start"},
                  {"output-every", "S", "simulated seconds between records (first and last only)"},
                  {"start-date", "YYYY-MM-DD[Thh:mm:ss]",
                   "count the output's times from this date"},
                  {"checkpoint", "FILE", "write one at the end, and on SIGTERM or SIGUSR1"},
                  {"checkpoint-every", "S", "simulated seconds between checkpoints"},
                  {"restart", "FILE", "continue from a checkpoint, and append to the output"},
                  {"wall-time", "S", "stop cleanly after this many real seconds"},
                  {"precision", "double|single", "of the state and its arithmetic (double)"},
                  {"length", "M", "of the domain (20000)"},
                  {"height", "M", "of the domain (10000)"},
                  {"theta", "K", "the background's potential temperature at the ground (300)"},
                  {"buoyancy-frequency", "1/S", "of the background (by case)"},
                  {"wind", "M/S", "the initial wind (by case)"},
                  {"bubble", "K,X,Z,RX,RZ", "replaces the case's bubbles; may be repeated, or none",
                   true},
                  {"bubble-kind", "KIND", "what a bubble changes: theta (default) or temperature"},
                  {"bubble-keeps", "WHAT",
                   "what a bubble leaves unchanged: density (default) or pressure"},
                  {"updraft", "M/S2", "the strength of the gravity-wave source (by case)"},
                  {"inflow", "M/S", "the speed of the injected jet (by case)"},
                  {"viscosity", "M2/S", "diffusion of u, w and theta (0)"},
                  {"hyperviscosity", "BETA", "damping of the shortest waves (0.05)"},
                  {"cfl", "C", "dt is C min(dx, dz) / 450 (1.5)"},
                  {"benchmark", "NAME", "check the published values of straka or bryan-fritsch"},
                  {"digest", "HEX", "the digest that the run must end with"}},
      .kernels = describe_variants(variants()),
      .reads = {"restart"},
      .writes = {"checkpoint"},
      .prepare = [](const Settings& settings,
                    const RunOptions& options) { return job_of(read_config(settings, options)); },
      .in_place = {{.output = "checkpoint", .input = "restart"}},
      .in_netcdf = {"checkpoint"}};
}

}  // namespace squall::weather
