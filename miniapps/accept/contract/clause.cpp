#include <accept/contract/clause.hpp>

#include <squall/runtime/error.hpp>

#include <fnmatch.h>

#include <algorithm>
#include <cmath>

namespace squall::accept {
namespace {

bool names(const NodeKind& kind, const std::string& host) {
  return std::ranges::any_of(kind.hosts, [&](const std::string& pattern) {
    return fnmatch(pattern.c_str(), host.c_str(), FNM_CASEFOLD) == 0 ||
           fnmatch((pattern + ".*").c_str(), host.c_str(), FNM_CASEFOLD) == 0;
  });
}

/// A node that has lost a part must stay in its kind, and not pass as a lesser one. So the GPU and
/// the processor decide, and then the nearest amounts.
using Unlikeness = std::tuple<bool, bool, double>;

Unlikeness unlikeness(const Contract& contract, std::size_t kind, const Facts& facts) {
  bool wants_gpu = false, other_gpu = false, other_processor = false;
  double apart = 0;
  for (const Clause& clause : contract.clauses) {
    const std::string& name = clause.quantity.name;
    if (clause.kind != kind || clause.quantity.part != "contents") continue;
    const std::optional<Value> value = facts(name);
    wants_gpu = wants_gpu || name.starts_with("gpu");
    if (name == "gpu") other_gpu = !value || !keeps(clause, *value);
    if (name == "processor") other_processor = !value || !keeps(clause, *value);
    const double* const limit = std::get_if<double>(&clause.limit);
    const double amount = value ? number_of(*value).value_or(0) : 0;
    if (limit != nullptr && amount > 0)
      apart += std::abs(std::log(amount / clause.quantity.scale / *limit));
  }
  return {other_gpu || wants_gpu != facts("gpu").has_value(), other_processor, apart};
}

}  // namespace

bool keeps(const Clause& clause, const Value& value) {
  const Quantity& quantity = clause.quantity;
  if (quantity.part == "require") return value_text(value) == "passed";
  if (quantity.rule == "words")
    return spaced_words(value_text(value)).find(spaced_words(value_text(clause.limit))) !=
           std::string::npos;
  const double amount = number_of(value).value_or(NAN) / quantity.scale;
  const double limit = std::get<double>(clause.limit);
  return quantity.rule == "ceiling" ? amount <= limit : amount >= limit;
}

std::string unmet_condition(const Clause& clause, const Facts& facts) {
  if (clause.quantity.is_speed() && facts("allow_shared") == Value(true))
    return "--allow-shared was given";
  for (const auto& [name, wanted] : clause.conditions) {
    const Value found = facts(name).value_or(std::string("none"));
    if (found == wanted || (number_of(found) && number_of(found) == number_of(wanted))) continue;
    return text("it holds for ", name, " = ", value_text(wanted), ", and this run has ",
                value_text(found));
  }
  return "";
}

std::string why_unchecked(const Clause& clause, const Facts& facts) {
  if (std::string why = unmet_condition(clause, facts); !why.empty()) return why;
  const std::optional<Value> value = facts(clause.quantity.name);
  if (!value) return "this run has not measured it";
  if (clause.quantity.rule == "needed" && !keeps(clause, *value))
    return "this run had only " + amount_text(clause.quantity, *value);
  return "";
}

std::optional<std::size_t> kind_of_node(const Contract& contract, const std::string& host,
                                        const Facts& facts) {
  std::vector<std::size_t> by_name;
  std::vector<std::size_t> for_any_name;
  for (std::size_t kind = 0; kind < contract.kinds.size(); ++kind) {
    if (contract.kinds[kind].hosts.empty()) for_any_name.push_back(kind);
    if (names(contract.kinds[kind], host)) by_name.push_back(kind);
  }
  const std::vector<std::size_t>& possible = by_name.empty() ? for_any_name : by_name;
  if (possible.size() == 1) return possible[0];
  if (possible.empty() || !facts) return std::nullopt;
  return std::ranges::min(possible, {},
                          [&](std::size_t kind) { return unlikeness(contract, kind, facts); });
}

Value limit_in_report(const Clause& clause) {
  const double* const number = std::get_if<double>(&clause.limit);
  return number != nullptr ? Value(*number * clause.quantity.scale) : clause.limit;
}

std::string promise_text(const Clause& clause) {
  const Quantity& quantity = clause.quantity;
  if (quantity.part == "require") return "checked and passed";
  const char* const bound = quantity.rule == "words"     ? ""
                            : quantity.rule == "ceiling" ? "at most "
                                                         : "at least ";
  return bound + amount_text(quantity, limit_in_report(clause));
}

}  // namespace squall::accept
