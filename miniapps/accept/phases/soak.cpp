// The workloads run again and again, with changing data. No answer is known, so the ranks must
// agree with each other and with their own repeats.

#include <accept/judging/detectors.hpp>
#include <accept/judging/speed.hpp>
#include <accept/phases/round.hpp>

#include <squall/math/median.hpp>
#include <squall/timer/timer.hpp>

#include <fmt/format.h>

namespace squall::accept {
namespace {

/// A drift is the change from the best of the first rounds to the best of as many last ones.
constexpr int drift_rounds = 3;

void add_drifts(Fields& metrics, const Rates& before, const Rates& after) {
  for (std::size_t w = 0; w < after.size(); ++w) {
    std::vector<double> drifts = after[w].by_rank;
    for (std::size_t rank = 0; rank < drifts.size(); ++rank)
      drifts[rank] = drifts[rank] / before[w].by_rank[rank] - 1;
    metrics.emplace_back(text(workloads()[w].name, "_drift"), median(drifts));
    metrics.emplace_back(text(workloads()[w].name, "_worst_drift"),
                         *std::min_element(drifts.begin(), drifts.end()));
  }
}

}  // namespace

void run_soak(const PhaseContext& context) {
  const ScopedTimer timer("soak");
  const Stopwatch watch;
  WrongAnswers wrong;
  Rates before;
  std::vector<Round> latest;
  std::int64_t rounds = 0;
  do {
    // Each seed is run twice, so that even a lone rank has something to be compared with.
    const Round round = run_round(context, 1 + rounds / 2);
    for (std::size_t w = 0; w < round.size(); ++w) {
      wrong.judge(workloads()[w].name, round[w], std::nullopt);
      if (rounds % 2 == 1) wrong.judge_repeat(workloads()[w].name, round[w], latest.back()[w]);
    }
    if (++rounds <= drift_rounds) keep_best(before, rates_of(round));
    latest.push_back(round);
    if (latest.size() > drift_rounds) latest.erase(latest.begin());
    context.console.line(fmt::format("soak round {}, {:.0f} of {:.0f} s: {} ranks wrong", rounds,
                                     watch.seconds(), context.soak_seconds, wrong.found().size()));
  } while (context.broadcast(watch.seconds() < context.soak_seconds) && !context.should_stop());

  Findings& findings = context.findings;
  Rates after;
  for (const Round& round : latest) keep_best(after, rates_of(round));
  findings.metrics.emplace_back("soak_rounds", rounds);
  add_drifts(findings.metrics, before, after);
  findings.add_check("soak_answers", wrong.found());
  context.add_speed_check("soak_speed", slow_beside_peers(findings.devices, after, device_gap),
                          lack_of_peers(findings.devices));
}

}  // namespace squall::accept
