// All the problems stay in memory, and take turns in every round. Whatever slows the machine for a
// few seconds then shows in the spread of each figure, and not in the level of one. The probes of
// the hardware's limits take their turns too.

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
struct Measurement {
  std::unique_ptr<Task> task;
  Figure figure;
  PowerMeter meter;
  double wrong_runs = 0;
  std::vector<Limits> limits{};  // in each round
};

Plan plan_of(const Config& config, const Communicator& comm) {
  const auto* const name = std::find(size_names.begin(), size_names.end(), config.size);
  require(name != size_names.end(), "there is no size called \"", config.size, "\"");
  return {static_cast<std::size_t>(name - size_names.begin()), {comm, config.is_strong}};
}

Measurement first_run(const Problem& problem, const Plan& plan, const CounterSource& counters,
                      Result& result) {
  const ScopedTimer timer("set-up of " + problem.name);
  std::unique_ptr<Task> task = problem.set_up(plan);
  task->prepare();
  const std::optional<double> launches = count_launches([&] { task->run(); });
  std::vector<Check> checks = task->verify();
  Figure figure{problem.name, problem.unit, task->description(), task->work()};
  figure.digest = task->take_digest();
  if (!problem.digests.empty() && (problem.digests_add_up || plan.ranks.copies() == 1)) {
    const auto copies = static_cast<std::uint64_t>(plan.ranks.copies());
    checks.insert(checks.begin(),
                  Check::known_digest(figure.digest, problem.digests[plan.size] * copies));
  }
  for (Check& check : checks) {
    check.name = problem.name + '_' + check.name;
    result.checks.push_back(check);
  }
  figure.launches = launches;
  pool_trim();
  return {std::move(task), figure, PowerMeter(counters, plan.ranks.comm)};
}

/// Runs a task again and again for at least `least_seconds`. Returns the mean time of a run.
double take_turn(Measurement& measurement, double least_seconds, const Communicator& comm) {
  const Stopwatch turn;
  double seconds = 0;
  int runs = 0;
  do {
    measurement.task->prepare();
    fence_device();
    comm.barrier();
    seconds += comm.max(timed(measurement.figure.name, [&] { measurement.task->run(); }));
    ++runs;
    if (measurement.task->take_digest() != measurement.figure.digest) ++measurement.wrong_runs;
  } while (comm.any(turn.seconds() < least_seconds));
  return seconds / runs;
}

/// Adds the check that every run had the digest of the first.
Figure conclude(const Measurement& measurement, Result& result) {
  result.checks.push_back(Check::at_most(measurement.figure.name + "_repeats",
                                         measurement.wrong_runs, 0,
                                         "so many runs differ from the first"));
  return measurement.figure;
}

std::vector<Figure> run_rounds(std::vector<Measurement>& measurements, const Config& config,
                               const Context& context, Result& result) {
  double probe_bytes = 0;
  for (const Measurement& measurement : measurements)
    probe_bytes = std::max(probe_bytes, measurement.figure.work.traffic.at(0).working_bytes);
  const BandwidthProbe probe(std::min(probe_bytes, largest_probe));

  Progress progress(context.console);
  for (std::int64_t round = 1; round <= config.repeats; ++round) {
    for (Measurement& measurement : measurements) {
      measurement.meter.measure([&] {
        measurement.figure.seconds.push_back(
            take_turn(measurement, config.turn_seconds, context.comm));
      });
      const ScopedTimer timer("limits");
      measurement.limits.push_back(measure_limits(measurement.figure.work.traffic, probe,
                                                  config.turn_seconds / 5, context.comm));
    }
    progress.update(static_cast<double>(round) / static_cast<double>(config.repeats),
                    text("round ", round));
  }

  std::vector<Figure> figures;
  for (const Measurement& measurement : measurements) {
    Figure& figure = figures.emplace_back(conclude(measurement, result));
    figure.watts = measurement.meter.watts();
    figure.limits = median_of(measurement.limits);
  }
  return figures;
}

/// A refusal, as by a folder that cannot take a file, costs only this figure.
void add_unscored(const Problem& problem, const Plan& plan, const Config& config,
                  std::vector<Figure>& figures, Result& result) try {
  constexpr std::int64_t most_rounds = 5;
  Measurement measurement = first_run(problem, plan, {}, result);
  for (std::int64_t round = 0; round < std::min(config.repeats, most_rounds); ++round)
    measurement.figure.seconds.push_back(
        take_turn(measurement, config.turn_seconds, plan.ranks.comm));
  figures.push_back(conclude(measurement, result));
} catch (const SharedError& error) {
  result.checks.push_back(Check::skipped(problem.name + "_repeats", error.what()));
}

}  // namespace

Result run(const Config& config, const Context& context) {
  const ScopedTimer timer("suite");
  const Plan plan = plan_of(config, context.comm);
  const CounterSource counters = config.counters ? config.counters : gpu_counters(device_info());
  Result result;
  result.problem = {{"version", version},
                    {"size", config.size},
                    {"scaling", config.is_strong ? "strong" : "weak"}};
  result.work = plan.ranks.copies();

  std::vector<Measurement> measurements;
  for (const Problem& problem : config.problems) {
    const Figure& figure =
        measurements.emplace_back(first_run(problem, plan, counters, result)).figure;
    result.problem.emplace_back(figure.name, figure.description);
    result.digest = digest_bits(0, result.digest) + figure.digest;
    context.console.line(text(figure.name, ": ", figure.description,
                              config.is_strong ? " for all ranks together" : " for each rank"));
  }

  std::vector<Figure> figures;
  if (result.verdict() == Verdict::pass)
    figures = run_rounds(measurements, config, context, result);
  measurements.clear();
  pool_trim();
  for (const Problem& problem : config.unscored) {
    if (result.verdict() == Verdict::pass) add_unscored(problem, plan, config, figures, result);
  }
  if (result.verdict() != Verdict::pass) {
    context.console.line("an answer is wrong, so there is no score");
    return result;
  }
  add_score(figures, result);
  context.console.print(figure_table(figures));
  return result;
}

}  // namespace squall::suite
