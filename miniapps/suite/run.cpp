// All the problems stay in memory, and take turns in every round. Whatever slows the machine for a
// few seconds then shows in the spread of each figure, and not in the level of one.

#include <suite/figures.hpp>
#include <suite/power_meter.hpp>
#include <suite/suite.hpp>

#include <squall/app/probe/limits.hpp>
#include <squall/math/digest.hpp>
#include <squall/pool/device_pool.hpp>

#include <algorithm>

namespace squall::suite {
namespace {

/// A problem that has run once.
struct Entrant {
  std::unique_ptr<Task> task;
  Figure figure;
  std::uint64_t digest;
  PowerMeter meter;
  double wrong_runs = 0;
};

Plan plan_of(const Config& config, const Communicator& comm) {
  const auto* const name = std::find(size_names.begin(), size_names.end(), config.size);
  require(name != size_names.end(), "there is no size called \"", config.size, "\"");
  return {static_cast<std::size_t>(name - size_names.begin()), comm};
}

Entrant enter(const Problem& problem, const Plan& plan, const CounterSource& counters,
              Result& result) {
  const ScopedTimer timer("set-up of " + problem.name);
  std::unique_ptr<Task> task = problem.set_up(plan);
  task->prepare();
  task->run();
  for (Check check : task->verify()) {
    check.name = problem.name + '_' + check.name;
    result.checks.push_back(check);
  }
  const Figure figure{problem.name, problem.unit, task->description(), task->work()};
  const std::uint64_t digest = task->take_digest();
  result.problem.emplace_back(problem.name, figure.description);
  result.digest = digest_bits(0, result.digest) + digest;
  pool_trim();
  return {std::move(task), figure, digest, PowerMeter(counters, plan.comm)};
}

/// Runs a task again and again for at least `least_seconds`. Returns the mean time of a run.
double take_turn(Entrant& entrant, double least_seconds, const Communicator& comm) {
  const Stopwatch turn;
  double seconds = 0;
  int runs = 0;
  do {
    entrant.task->prepare();
    fence_device();
    comm.barrier();
    seconds += comm.max(timed(entrant.figure.name, [&] { entrant.task->run(); }));
    ++runs;
    if (entrant.task->take_digest() != entrant.digest) ++entrant.wrong_runs;
  } while (comm.any(turn.seconds() < least_seconds));
  return seconds / runs;
}

void run_rounds(std::vector<Entrant>& entrants, const Config& config, const Context& context) {
  Progress progress(context.console);
  for (std::int64_t round = 1; round <= config.repeats; ++round) {
    for (Entrant& entrant : entrants) {
      entrant.meter.measure([&] {
        entrant.figure.seconds.push_back(take_turn(entrant, config.turn_seconds, context.comm));
      });
    }
    progress.update(static_cast<double>(round) / static_cast<double>(config.repeats),
                    text("round ", round));
  }
}

void add_limits(std::vector<Figure>& figures, const Communicator& comm) {
  constexpr double largest_probe = 0x1p30;
  const ScopedTimer timer("limits");
  pool_trim();
  comm.barrier();
  const double peak_flops = comm.sum(multiply_add_rate());
  for (Figure& figure : figures) {
    figure.peak_flops = peak_flops;
    figure.copy_bandwidth =
        comm.sum(copy_bandwidth(std::min(figure.work.working_bytes, largest_probe)));
  }
}

}  // namespace

Result run(const Config& config, const Context& context) {
  const ScopedTimer timer("suite");
  const Plan plan = plan_of(config, context.comm);
  const CounterSource counters = config.counters ? config.counters : gpu_counters(device_info());
  Result result;
  result.problem = {{"version", version}, {"size", config.size}};

  std::vector<Entrant> entrants;
  for (const Problem& problem : config.problems) {
    entrants.push_back(enter(problem, plan, counters, result));
    context.console.line(
        text(problem.name, ": ", entrants.back().figure.description, " on each rank"));
  }

  std::vector<Figure> figures;
  if (result.verdict() == Verdict::pass) {
    run_rounds(entrants, config, context);
    for (Entrant& entrant : entrants) {
      result.checks.push_back(Check::at_most(entrant.figure.name + "_repeats", entrant.wrong_runs,
                                             0, "so many runs differ from the first"));
      entrant.figure.watts = entrant.meter.watts();
      figures.push_back(entrant.figure);
    }
  }
  if (result.verdict() != Verdict::pass) {
    context.console.line("an answer is wrong, so there is no score");
    return result;
  }
  entrants.clear();
  add_limits(figures, context.comm);
  add_score(figures, result);
  context.console.print(figure_table(figures));
  return result;
}

}  // namespace squall::suite
