// Each rank runs the workloads twice. Its answers must be the known ones, and its speed like that
// of its peers and of the baseline.

#include <accept/judging/detectors.hpp>
#include <accept/judging/speed.hpp>
#include <accept/phases/round.hpp>

#include <squall/timer/timer.hpp>

namespace squall::accept {

void run_screening(const PhaseContext& context) {
  const ScopedTimer timer("screening");
  Findings& findings = context.findings;
  const auto beside_peers = [&] {
    return slow_beside_peers(findings.devices, findings.device_rates, device_gap);
  };
  const auto beside_baseline = [&] {
    return slow_beside_baseline(findings.devices, findings.device_rates, context.baseline);
  };
  const auto needs_confirming = [&] {
    const bool looks_slow = !beside_peers().empty() || !beside_baseline().empty();
    return context.broadcast(context.judges_speed && looks_slow) && !context.should_stop();
  };

  WrongAnswers wrong;
  WrongAnswers unsteady;
  Round first;
  // Every rank takes part in a second look, so that the suspect meets the same load as before.
  for (int number = 1; number <= 2 || (number <= 2 + confirmations && needs_confirming());
       ++number) {
    context.console.line(number <= 2 ? text("screening, run ", number)
                                     : "screening again, to confirm a slow rank");
    const Round round = run_round(context, 0);
    if (number == 1) first = round;
    keep_best(findings.device_rates, rates_of(round));
    for (std::size_t w = 0; w < round.size(); ++w) {
      const Workload& workload = workloads()[w];
      wrong.judge(workload.name, round[w], workload.digests[context.plan.size]);
      unsteady.judge_repeat(workload.name, round[w], first[w]);
    }
  }

  for (const std::vector<Measurement>& by_rank : first) findings.digest += by_rank[0].digest;
  findings.add_check("answers", wrong.found());
  findings.add_check("repeats", unsteady.found());
  context.add_speed_check("speed", beside_peers(), lack_of_peers(findings.devices));
  if (!context.baseline.empty()) context.add_speed_check("baseline", beside_baseline(), "");
}

}  // namespace squall::accept
