#include <accept/judging/coverage.hpp>

#include <accept/contract/quantities.hpp>

#include <squall/runtime/error.hpp>

#include <algorithm>

namespace squall::accept {
namespace {

constexpr const char* unjudged = "not judged";

struct Subject {
  std::string name;
  std::string standing;  ///< empty if it has failed
  std::string reason{};
};

/// As in "a, b and c".
std::string and_list(const std::vector<std::string>& items) {
  std::string list;
  for (std::size_t n = 0; n < items.size(); ++n)
    list += (n == 0 ? "" : n + 1 == items.size() ? " and " : ", ") + items[n];
  return list;
}

Subject by_check(const Findings& findings, const std::string& name, const std::string& check_name,
                 const char* if_passed) {
  const Check* const check = findings.find_check(check_name);
  if (check == nullptr) return {name, unjudged, "the run did not get so far"};
  if (check->state == Check::State::skipped) return {name, unjudged, check->note};
  return {name, check->state == Check::State::passed ? if_passed : ""};
}

/// A limit says more than the peers do, which may all be slow alike.
Subject by_limits(const Findings& findings, const std::string& part, Subject by_peers) {
  if (by_peers.standing.empty()) return by_peers;
  std::string source;
  std::string why_not;
  for (const Fields& row : findings.clauses) {
    if (quantity_of(text_in(row, "quantity")).part != part) continue;
    if (text_in(row, "result") == "missed") return {by_peers.name, ""};
    if (text_in(row, "result") == "met" && source != "contract") source = text_in(row, "source");
    if (text_in(row, "result") == "not checked")
      why_not = text(text_in(row, "clause"), ": ", text_in(row, "reason"));
  }
  if (!source.empty())
    return {by_peers.name,
            text(why_not.empty() ? "within the " : "only partly held to the ", source)};
  if (why_not.empty()) why_not = "no baseline or contract has set a limit";
  by_peers.reason += (by_peers.reason.empty() ? "" : ", and ") + why_not;
  return by_peers;
}

std::vector<Subject> speed_subjects(const Findings& findings) {
  const char* const alike = "alike among peers";
  std::vector<Subject> all{
      by_limits(findings, "rates", by_check(findings, "device speed", "speed", alike))};
  if (findings.devices.size() > 1) {
    const bool linked = findings.find_check("link_speed") != nullptr;
    all.push_back(
        by_limits(findings, "links",
                  by_check(findings, "link speed", linked ? "link_speed" : "links", alike)));
    all.push_back(by_limits(findings, "collectives", {"collective speed", unjudged}));
  }
  all.push_back(by_limits(findings, "storage", {"storage speed", unjudged}));
  if (std::ranges::all_of(all, [](const Subject& s) { return s.standing == unjudged; }))
    return {{"speed", unjudged, all[0].reason}};
  return all;
}

std::vector<Subject> counter_subjects(const Findings& findings) {
  const bool gpu = std::ranges::any_of(findings.devices, &DeviceInfo::is_gpu);
  std::vector<Subject> all{by_check(findings, "ECC", gpu ? "ecc" : "host_ecc", "sound"),
                           by_check(findings, "PCIe", "pcie", "sound")};
  for (const char* const check : {"host_ecc", "remapped_rows", "throttling"}) {
    if (gpu) all.push_back(by_check(findings, words_of(check), check, "sound"));
  }
  for (const char* const check : {"xid", "nvlink", "power_limit", "infiniband", "nccl_network"}) {
    if (findings.find_check(check) != nullptr)
      all.push_back(by_check(findings, words_of(check), check, "sound"));
  }
  if (gpu && findings.find_check("matrix_answers") != nullptr)
    all.push_back(by_check(findings, "matrix units", "matrix_answers", "sound"));
  return all;
}

}  // namespace

std::string Coverage::in_full() const {
  std::string line = headline;
  for (const auto& [subject, reason] : not_judged) line += text(" (", subject, ": ", reason, ')');
  return line;
}

Coverage coverage_of(const Findings& findings) {
  std::vector<Subject> subjects = speed_subjects(findings);
  Coverage coverage{"", {}, subjects[0].standing != unjudged};
  for (const Subject& subject : counter_subjects(findings)) subjects.push_back(subject);

  std::vector<std::string> phrases;
  const Subject answers = by_check(findings, "answers", "answers", "right");
  const bool finished = !by_check(findings, "", "complete", "yes").standing.empty();
  if (answers.standing == unjudged) {
    subjects.insert(subjects.begin(), answers);
  } else if (findings.verdict() != Verdict::wrong) {
    const std::size_t ranks = findings.devices.size();
    phrases.push_back(text("answers right ", finished ? "" : "so far ", "on ", ranks,
                           ranks == 1 ? " rank" : " ranks"));
  }
  std::vector<std::string> failed;
  failed.reserve(findings.failures.size());
  for (const Failure& failure : findings.failures) failed.push_back(words_of(failure.check));
  if (!failed.empty()) phrases.push_back("failed in " + and_list(failed));

  std::ranges::stable_partition(subjects, [](const Subject& s) { return s.standing != unjudged; });
  std::vector<std::string> said{""};
  for (const Subject& first : subjects) {
    if (first.standing == unjudged) coverage.not_judged.emplace_back(first.name, first.reason);
    if (std::ranges::count(said, first.standing) > 0) continue;
    said.push_back(first.standing);
    std::vector<std::string> names;
    for (const Subject& subject : subjects) {
      if (subject.standing == first.standing) names.push_back(subject.name);
    }
    phrases.push_back(text(and_list(names), ' ', first.standing));
  }
  for (const std::string& phrase : phrases)
    coverage.headline += (coverage.headline.empty() ? "" : "; ") + phrase;
  return coverage;
}

}  // namespace squall::accept
