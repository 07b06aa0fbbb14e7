// Each rank runs the workloads twice. Its answers must be the known ones, and its speed like that
// of its peers and within any limit. A workload in which some rank looks slow is run again, by all
// the ranks, so that the one in doubt meets the same load as before.

#include <accept/phases/phase.hpp>

#include <squall/app/report/spread.hpp>
#include <squall/math/median.hpp>

namespace squall::accept {
namespace {

/// All that rank 0 knows of one workload.
struct Screened {
  Workload workload;
  SpeedTrial trial;
  std::vector<Measurement> first_run{};
  std::vector<double> every_rate{};  ///< of all ranks in all runs
};

class Screening {
public:
  explicit Screening(const PhaseContext& context)
      : context_(context), findings_(context.findings), kinds_(group_by_kind(findings_.devices)) {
    for (const Workload& workload : workloads(context.plan)) {
      all_.push_back({workload, {kinds_, context.floors.*workload.floor, context.floors.given}});
    }
  }

  /// Collective. Runs each workload that needs it once more, and returns whether any did.
  bool run_again(int number) {
    bool any = false;
    for (Screened& each : all_) {
      if (number > 2 && !context_.broadcast(is_in_doubt(each))) continue;
      if (!std::exchange(any, true))
        context_.console.line(text("screening, run ", number, number > 2 ? ", to confirm" : ""));
      const std::vector<double> rates = run(each);
      if (!context_.comm.is_root()) continue;
      each.trial.add_run(rates);
      listed_rates(each) = each.trial.rates();
    }
    return any;
  }

  /// Collective. Runs each workload that misses a limit once more, and there a rank's best run
  /// counts. Returns the names of all the rates.
  std::vector<std::string> run_for_limits() {
    std::vector<std::string> names;
    for (Screened& each : all_) {
      names.emplace_back(each.workload.rate_name);
      if (!context_.broadcast(context_.miss_in({names.back()}) != Miss::none)) continue;
      const std::vector<double> rates = run(each);
      for (std::size_t rank = 0; rank < rates.size(); ++rank)
        listed_rates(each)[rank] = std::max(listed_rates(each)[rank], rates[rank]);
    }
    return names;
  }

  /// For rank 0.
  void conclude() {
    for (const Screened& each : all_) {
      if (each.workload.in_report_digest) findings_.digest += each.first_run[0].digest;
      if (each.workload.name == "copy") add_spread(findings_.metrics, each.every_rate);
    }
    for (const Part* const part : {&device_part, &matrix_part, &host_part, &transfer_part})
      conclude_part(*part);
    findings_.set_check("repeats", unsteady_.blame());
  }

private:
  bool is_in_doubt(const Screened& each) const {
    return context_.judges_speed && each.trial.wants_another_run();
  }

  std::vector<double>& listed_rates(const Screened& each) {
    Rates& listed = findings_.device_rates;
    const std::string name = each.workload.rate_name;
    const auto rate = std::ranges::find(listed, name, &Rate::name);
    return (rate == listed.end() ? listed.emplace_back(Rate{name, {}}) : *rate).by_rank;
  }

  /// Collective. Judges the answers of one run, and gives rank 0 its rates.
  std::vector<double> run(Screened& each) {
    const Workload& workload = each.workload;
    Measurement mine;
    context_.run_alone(workload.name, [&](const Context& alone) {
      mine = workload.measure(context_.plan, alone);
    });
    const std::vector<Measurement> by_rank = context_.comm.gather(mine);
    if (!context_.comm.is_root()) return {};
    if (each.first_run.empty()) each.first_run = by_rank;
    std::vector<double> rates = rates_of(by_rank);
    each.every_rate.insert(each.every_rate.end(), rates.begin(), rates.end());
    WrongAnswers& wrong = wrong_[workload.part];
    if (workload.digests)
      wrong.judge(workload.name, by_rank, (*workload.digests)[context_.plan.size]);
    else
      wrong.judge_without_known(workload.name, by_rank);
    unsteady_.judge_repeat(workload.name, by_rank, each.first_run);
    findings_.set_if_failed(workload.part->answers_check, wrong.blame());
    return rates;
  }

  void conclude_part(const Part& part) {
    if (!wrong_.contains(&part)) {
      for (const char* const check : {part.answers_check, part.speed_check})
        findings_.skip_check(check, part.why_absent);
      return;
    }
    findings_.set_check(part.answers_check, wrong_[&part].blame());
    Shortfalls slow;
    for (const Screened& each : all_) {
      if (each.workload.part == &part && context_.judges_speed)
        slow.add(each.trial, part.speed_check, each.workload.rate_name, findings_.thresholds);
    }
    context_.add_speed_check(part.speed_check, slow.blame(), lack_of_peers(kinds_));
  }

  const PhaseContext& context_;
  Findings& findings_;
  Groups kinds_;
  std::vector<Screened> all_;
  std::map<const Part*, WrongAnswers> wrong_;
  WrongAnswers unsteady_;
};

}  // namespace

void run_screening(const PhaseContext& context) {
  const ScopedTimer timer("screening");
  Screening screening(context);
  for (int number = 1; screening.run_again(number);) ++number;
  context.try_to_meet_limits([&] { return screening.run_for_limits(); });
  if (!context.comm.is_root()) return;
  screening.conclude();
  for (const Rate& rate : context.findings.device_rates) {
    if (rate.name == "host_loads_per_second")
      context.findings.metrics.emplace_back("host_latency_seconds", 1 / median(rate.by_rank));
  }
}

}  // namespace squall::accept
