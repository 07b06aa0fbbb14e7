// The soak keeps every device under load, in rounds. Each repeat must give the digest of the first
// with the same data, and the ranks must agree with each other. The data change every second round.
// Now and then a round is pulsed: all ranks step between idle and full load together, which is the
// hardest case for power supplies and voltage regulators.

#include <accept/phases/soak_loads.hpp>

#include <squall/math/median.hpp>

#include <fmt/format.h>

namespace squall::accept {
namespace {

class Soak {
public:
  explicit Soak(const PhaseContext& context)
      : context_(context),
        findings_(context.findings),
        loads_(context),
        log_(load_names(), loads_.main()),
        round_seconds_(std::clamp(context.soak_seconds / 50, 0.1, 10.0)),
        dip_floor_(std::max(context.floors.given ? 0 : 0.1, context.floors.capped)) {}

  /// Collective.
  void run() {
    const ScopedTimer timer("soak rounds");
    watch_ = {};
    counters_ = context_.monitor.log();
    // One round in 25 is pulsed, so the devices rest for 2% of the time.
    double next_pulse = context_.soak_seconds / 4;
    double next_report = 10;
    for (std::uint64_t seed = 1;; ++seed) {
      loads_.set_seed(seed);
      for (const bool settled : {false, true})
        record(0, settled, [&] { return loads_.run_steady(round_seconds_); });
      const double now = context_.comm.broadcast(watch_.seconds());
      if (now >= next_pulse) {
        run_pulsed_round();
        next_pulse = now + 25 * std::max(round_seconds_, now / static_cast<double>(rounds_));
      }
      if (now >= context_.soak_seconds) return;
      if (now < next_report) continue;
      // The devices wait while rank 0 writes, so a large job does so less often.
      const Stopwatch writing;
      list_dips();
      context_.refresh_reports();
      next_report = now + std::max(10.0, 200 * context_.comm.broadcast(writing.seconds()));
    }
  }

  /// Collective. Adds what the rounds so far show, and returns the ranks whose dips have lasted.
  Blame list_dips() {
    const Series& own = loads_.all()[loads_.main()].rates;
    return log_.judge_dips(context_.comm.gather(find_dips(own, dip_floor_)), dip_floor_, findings_);
  }

  /// Collective.
  void conclude() {
    context_.watchdog.begin("judging the soak");
    const Groups kinds = group_by_kind(findings_.devices);
    const Fields totals = log_.metrics();
    findings_.metrics.insert(findings_.metrics.end(), totals.begin(), totals.end());
    findings_.metrics.emplace_back("soak_seconds", context_.soak_seconds);
    findings_.set_check("soak_answers", log_.wrong_answers());

    Shortfalls slow;
    for (const SoakLoads::Prepared& prepared : loads_.all()) {
      judge_speed(prepared, kinds, slow);
      if (prepared.load.hot) add_sustained_rate(prepared);
    }
    const bool too_short = std::ssize(loads_.all()[0].rates) < SpeedTrial::runs_to_accuse;
    context_.add_speed_check(
        "soak_speed", slow.blame(),
        too_short ? "the soak had too few rounds to confirm a slow rank" : lack_of_peers(kinds));

    context_.add_speed_check("soak_dips", list_dips(),
                             context_.soak_seconds < lasting_dip_seconds
                                 ? "the soak was too short for a dip to last"
                                 : lack_of_peers(kinds));
    findings_.add_threshold("soak_dips", "percent below the usual speed", 100 * dip_floor_);
    findings_.add_threshold("soak_dips", "seconds", lasting_dip_seconds);
  }

private:
  std::vector<std::string> load_names() const {
    std::vector<std::string> names;
    for (const SoakLoads::Prepared& prepared : loads_.all())
      names.emplace_back(prepared.workload.name);
    return names;
  }

  void run_pulsed_round() {
    // Slow and fast steps excite different parts of the power supply. None is under 50 ms.
    const int wanted = std::array{4, 1, 16}[pulsed_rounds_++ % 3];
    const int pulses = std::clamp(static_cast<int>(round_seconds_ / 0.1), 1, wanted);
    record(pulses, false, [&] { return loads_.run_pulsed(pulses, round_seconds_); });
  }

  /// Runs a round, and gives rank 0 what it has shown.
  void record(int pulses, bool settled, const std::function<std::vector<Turn>()>& run_round) {
    const double start = watch_.seconds();
    RankRound mine{run_round()};
    const CounterLog before = std::exchange(counters_, context_.monitor.log());
    if (const auto readings = static_cast<double>(counters_.readings - before.readings);
        readings > 0) {
      if (counters_.highest.watts)
        mine.watts = (counters_.sum_of_watts - before.sum_of_watts) / readings;
      if (counters_.highest.utilization)
        mine.utilization = (counters_.sum_of_utilization - before.sum_of_utilization) / readings;
      mine.celsius = counters_.latest.celsius;
      mine.throttled = counters_.slowed_readings > before.slowed_readings;
    }
    std::vector<RankRound> by_rank = context_.comm.gather(mine);
    ++rounds_;
    if (!context_.comm.is_root()) return;
    log_.add({start, watch_.seconds(), pulses, settled, std::move(by_rank)}, findings_);
    context_.console.line(fmt::format("soak round {}{}, {:.0f} of {:.0f} s: {} ranks wrong",
                                      rounds_, pulses > 0 ? " (pulsed)" : "", watch_.seconds(),
                                      context_.soak_seconds, log_.wrong_answers().suspects.size()));
  }

  /// Collective. What a rank keeps up is its rate in the slowest quarter of the soak.
  void add_sustained_rate(const SoakLoads::Prepared& prepared) {
    findings_.device_rates.push_back(
        {"soak_" + prepared.workload.rate_name,
         context_.comm.gather(std::ranges::min(stretches_of(prepared.rates, 4)))});
  }

  /// Collective. Each stretch of the soak counts as one run of a trial.
  void judge_speed(const SoakLoads::Prepared& prepared, const Groups& kinds, Shortfalls& slow) {
    const std::vector<double> drifts = context_.comm.gather(drift_of(prepared.rates));
    const auto by_rank = context_.comm.gather(stretches_of(prepared.rates, SpeedTrial::most_runs));
    if (!context_.comm.is_root()) return;
    const std::string name = prepared.workload.name;
    findings_.metrics.emplace_back(name + "_drift", median(drifts));
    findings_.metrics.emplace_back(name + "_worst_drift",
                                   *std::min_element(drifts.begin(), drifts.end()));
    // The other loads have short turns, which are timed less well.
    SpeedTrial trial(kinds, prepared.load.hot ? context_.floors.capped : context_.floors.memory,
                     context_.floors.given);
    for (std::size_t stretch = 0; stretch < by_rank[0].size(); ++stretch) {
      std::vector<double> run;
      run.reserve(by_rank.size());
      for (const std::vector<double>& stretches : by_rank) run.push_back(stretches[stretch]);
      trial.add_run(run);
    }
    if (context_.judges_speed)
      slow.add(trial, "soak_speed", prepared.workload.rate_name, findings_.thresholds);
  }

  const PhaseContext& context_;
  Findings& findings_;
  SoakLoads loads_;
  SoakLog log_;
  double round_seconds_;
  double dip_floor_;
  Stopwatch watch_;
  CounterLog counters_;  // as they were when the last round ended
  std::int64_t rounds_ = 0;
  int pulsed_rounds_ = 0;
};

}  // namespace

void run_soak(const PhaseContext& context) {
  const ScopedTimer timer("soak");
  Soak soak(context);
  try {
    soak.run();
  } catch (const Stopped&) {
    soak.list_dips();
    throw;
  }
  soak.conclude();
}

}  // namespace squall::accept
