#include <accept/contract/rulings.hpp>

#include <squall/runtime/error.hpp>

#include <algorithm>

namespace squall::accept {
namespace {

/// What a run has shown of one clause.
struct Ruling {
  const Clause* clause;
  int judged = 0;  ///< ranks
  std::optional<Value> worst{};
  Blame missed{};
  Doubt unchecked{};  ///< its reason is empty if every rank was judged
  bool is_for_another_job = false;
};

class Judge {
public:
  Judge(const Contract& contract, const Findings& findings)
      : findings_(findings), evidence_(findings) {
    for (int rank = 0; rank < std::ssize(findings.devices); ++rank) {
      kinds_.push_back(evidence_.kind_of_rank(contract, rank));
      if (!kinds_.back() && !contract.kinds.empty()) of_no_kind_.push_back(rank);
    }
  }

  const std::vector<int>& ranks_of_no_kind() const { return of_no_kind_; }

  std::vector<int> ranks_under(const Clause& clause) const {
    std::vector<int> ranks;
    for (int rank = 0; rank < std::ssize(kinds_); ++rank) {
      if (!clause.kind || clause.kind == kinds_[rank]) ranks.push_back(rank);
    }
    return ranks;
  }

  Ruling rule_on(const Clause& clause) {
    const Quantity& quantity = clause.quantity;
    if (quantity.part == "require") return rule_on_check(clause);
    Ruling ruling{&clause};
    Found missed;
    for (const int rank : ranks_under(clause)) {
      const std::optional<Value> value = value_for(clause, evidence_.facts_of(rank));
      const std::string why = why_unchecked(clause, evidence_.facts_of(rank));
      if (!value || !why.empty()) {
        ruling.unchecked.reason = why;
        ruling.unchecked.ranks.push_back(rank);
        ruling.is_for_another_job = is_for_another_job(clause, evidence_.facts_of(rank));
        continue;
      }
      ++ruling.judged;
      const bool kept = keeps(clause, *value);
      if (!ruling.worst || (!kept && missed.empty()) ||
          quantity.is_better(number_of(*ruling.worst).value_or(0), number_of(*value).value_or(0)))
        ruling.worst = value;
      if (!kept) missed.emplace_back(rank, shortfall(clause, *value));
    }
    if (ruling.worst && !missed.empty())
      ruling.missed = blame_for(quantity, missed, shortfall(clause, *ruling.worst));
    return ruling;
  }

private:
  static std::string shortfall(const Clause& clause, const Value& value) {
    return text(clause.quantity.words, " is ", amount_text(clause.quantity, value), ", not ",
                promise_text(clause), " (", clause.name, ")");
  }

  /// A link has two ends and a switch, so its host is blamed only if most other hosts do better.
  Blame blame_for(const Quantity& quantity, const Found& missed, const std::string& worst) const {
    Doubt doubt{worst};
    std::set<std::string> hosts;
    for (const auto& [rank, reason] : missed) {
      hosts.insert(findings_.devices[rank].host);
      doubt.ranks.push_back(rank);
    }
    const bool is_common =
        quantity.part == "links" && 2 * hosts.size() >= findings_.inventory.size();
    return quantity.of_job || is_common ? Blame{.doubts = {doubt}} : Blame{missed};
  }

  Ruling rule_on_check(const Clause& clause) {
    const std::string& name = clause.quantity.name;
    const Check* const check = findings_.find_check(name);
    if (check == nullptr || check->state == Check::State::skipped)
      return {.clause = &clause,
              .unchecked = {check != nullptr ? check->note : "this run has no such check"}};
    Ruling ruling{&clause, static_cast<int>(kinds_.size()), std::string("passed")};
    const auto failure = std::ranges::find(findings_.failures, name, &Failure::check);
    if (failure == findings_.failures.end()) {
      const std::string why = kinds_.empty() ? "" : unmet_condition(clause, evidence_.facts_of(0));
      return why.empty() ? ruling : Ruling{.clause = &clause, .unchecked = {why}};
    }
    ruling.worst = std::string("failed");
    ruling.missed = failure->blame;
    for (auto& [rank, reason] : ruling.missed.suspects) reason = clause.name + " is missed";
    for (Doubt& doubt : ruling.missed.doubts) doubt.reason = clause.name + " is missed";
    return ruling;
  }

  const Findings& findings_;
  Evidence evidence_;
  std::vector<std::optional<std::size_t>> kinds_;  // by rank
  std::vector<int> of_no_kind_;
};

void list_ruling(const Contract& contract, const Ruling& ruling, Findings& findings) {
  const Clause& clause = *ruling.clause;
  const char* const result = !ruling.missed.empty()            ? "missed"
                             : ruling.unchecked.reason.empty() ? "met"
                                                               : "not checked";
  findings.clauses.push_back(
      {{"source", contract.check()},
       {"clause", clause.name},
       {"quantity", clause.quantity.name},
       {"promised", promise_text(clause)},
       {"measured", ruling.worst ? amount_text(clause.quantity, *ruling.worst) : ""},
       {"result", result},
       {"reason", ruling.unchecked.reason}});
  if (!clause.gap || ruling.judged == 0) return;
  const double limit = number_of(limit_in_report(clause)).value_or(0);
  const double share = 1 - *clause.gap;
  findings.thresholds.push_back(
      {{"check", "baseline"},
       {"quantity", clause.quantity.name},
       {"limit", limit},
       {"group", clause.kind ? contract.kinds[*clause.kind].name : "all"},
       {"median", clause.quantity.rule == "ceiling" ? limit * share : limit / share},
       {"gap_percent", 100 * *clause.gap}});
}

}  // namespace

Miss worst_miss(const Contract& contract, const Findings& findings,
                const std::vector<std::string>& names) {
  constexpr double most_noise = 3;  // No disturbance is taken to cost more than this factor.
  Judge judge(contract, findings);
  Miss worst = Miss::none;
  for (const Clause& clause : contract.clauses) {
    if (std::ranges::count(names, clause.quantity.name) == 0 ||
        judge.rule_on(clause).missed.empty())
      continue;
    Clause lenient = clause;
    std::get<double>(lenient.limit) *=
        clause.quantity.rule == "ceiling" ? most_noise : 1 / most_noise;
    worst =
        std::max(worst, judge.rule_on(lenient).missed.empty() ? Miss::within_noise : Miss::plain);
  }
  return worst;
}

std::vector<std::string> out_of_reach(const Contract& contract, const Findings& findings) {
  const Judge judge(contract, findings);
  Evidence evidence(findings);
  std::vector<std::string> lines;
  for (const Clause& clause : contract.clauses) {
    const std::vector<int> ranks = judge.ranks_under(clause);
    std::string why = ranks.empty() ? "" : unmet_condition(clause, evidence.facts_of(ranks[0]));
    if (clause.quantity.part == "soak" &&
        !keeps(clause, field(findings.problem, "duration").value_or(0.0)))
      why = "it needs --duration " + value_text(limit_in_report(clause));
    if (!why.empty()) lines.push_back(text(clause.name, ": ", why));
  }
  return lines;
}

void hold_to(const Contract& contract, Findings& findings, bool at_end) {
  Judge judge(contract, findings);
  std::vector<Ruling> rulings;
  Blame missed;
  for (const Clause& clause : contract.clauses) {
    const Blame& blame = rulings.emplace_back(judge.rule_on(clause)).missed;
    missed.suspects.insert(missed.suspects.end(), blame.suspects.begin(), blame.suspects.end());
    missed.doubts.insert(missed.doubts.end(), blame.doubts.begin(), blame.doubts.end());
  }
  findings.set_if_failed(contract.check(), missed, Verdict::slow);
  if (!at_end) return;

  Blame unchecked;
  if (!judge.ranks_of_no_kind().empty())
    unchecked.doubts.push_back({"no kind of node names this host", judge.ranks_of_no_kind()});
  const bool has_judged =
      std::ranges::any_of(rulings, [](const Ruling& ruling) { return ruling.judged > 0; });
  for (const Ruling& ruling : rulings) {
    const auto& [why, ranks] = ruling.unchecked;
    if (ruling.judged == 0 && why.empty()) continue;  // It is about another kind of node.
    list_ruling(contract, ruling, findings);
    // Only a sign-off sees the jobs of every size.
    if (why.empty() || (ruling.is_for_another_job && has_judged && !contract.is_baseline)) continue;
    unchecked.doubts.push_back({text(ruling.clause->name, ": ", why), ranks});
    if (contract.is_baseline) findings.skip_check("baseline_" + ruling.clause->quantity.part, why);
  }
  if (has_judged) findings.set_check(contract.check(), missed, Verdict::slow);
  findings.skip_check(contract.check(), unchecked.empty() ? "it has no clause for this run"
                                                          : unchecked.doubts[0].reason);
  for (const auto& [check, why] : contract.omissions) findings.skip_check(check, why);
  if (!contract.is_baseline) findings.set_check("contract_checked", unchecked, Verdict::incomplete);
}

}  // namespace squall::accept
