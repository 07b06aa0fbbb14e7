#include <accept/contract/clause.hpp>

#include <accept/judging/standard.hpp>

#include <squall/runtime/error.hpp>

#include <fnmatch.h>

#include <algorithm>
#include <cmath>

namespace squall::accept {
namespace {

bool is_named(const NodeKind& kind, const std::string& host) {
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
    if (limit != nullptr && amount > 0 && !clause.quantity.is_limit_on_errors())
      apart += std::abs(std::log(amount / clause.quantity.scale / *limit));
  }
  return {other_gpu || wants_gpu != facts("gpu").has_value(), other_processor, apart};
}

/// The version 580 stands for every one that begins with it.
bool has_version(const std::string& found, const std::string& promised) {
  const std::optional<Version> own = version_in(found.substr(0, found.find_first_of("-+ ")));
  if (const auto least = least_version(promised)) return own >= least;
  if (version_in(promised)) return spaced_words(found).starts_with(spaced_words(promised));
  return spaced_words(found).find(spaced_words(promised)) != std::string::npos;
}

double number_in(const Facts& facts, const char* name, double otherwise = 0) {
  const std::optional<Value> value = facts(name);
  return value ? number_of(*value).value_or(otherwise) : otherwise;
}

/// Why the run has made a required check so lightly that its pass proves nothing.
std::string why_too_light(const Clause& clause, const Facts& facts) {
  const std::string& check = clause.quantity.name;
  if (check == "memory" || check == "host_memory") {
    const bool is_full = !clause.conditions.empty();
    const double least = !is_full ? least_memory_share : check == "memory" ? 0.25 : 0.1;
    if (const auto share = memory_share(facts, check); share && *share < least)
      return text("this run has tested only ", plain_number(100 * *share), "% of the memory");
  }
  const double tolerance =
      std::max(number_in(facts, "tolerance"),
               check.ends_with("link_speed") ? number_in(facts, "link_tolerance") : 0);
  if ((check.ends_with("speed") || check == "soak_dips") &&
      tolerance > 100 * Standard::most_excused)
    return text("this run has a tolerance of ", tolerance, '%');
  return "";
}

}  // namespace

std::optional<double> memory_share(const Facts& facts, const std::string& check) {
  constexpr double smallest_gpu = 0x1p34;  // for reports that do not say
  const std::optional<Value> tested = facts(check + "_bytes_tested");
  const double installed =
      check == "memory" && facts("gpu")
          ? number_in(facts, "ranks") * number_in(facts, "gpu_memory_bytes", smallest_gpu)
          : number_in(facts, "nodes") * number_in(facts, "memory_bytes");
  if (!tested || !(installed > 0)) return std::nullopt;
  return std::min(number_of(*tested).value_or(0) / installed, 1.0);
}

std::optional<Value> value_for(const Clause& clause, const Facts& facts) {
  const bool may_be_soaked = clause.quantity.part == "rates" && !clause.gap;
  const auto sustained = may_be_soaked ? facts("soak_" + clause.quantity.name) : std::nullopt;
  return sustained ? sustained : facts(clause.quantity.name);
}

bool is_for_another_job(const Clause& clause, const Facts& facts) {
  return std::ranges::any_of(clause.conditions, [&](const auto& condition) {
    const auto& [name, wanted] = condition;
    return (name == "ranks" || name == "nodes") &&
           number_in(facts, name.c_str()) != number_of(wanted);
  });
}

bool keeps(const Clause& clause, const Value& value) {
  const Quantity& quantity = clause.quantity;
  if (quantity.part == "require") return value_text(value) == "passed";
  if (quantity.rule == "version") return has_version(value_text(value), value_text(clause.limit));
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
  return clause.quantity.part == "require" ? why_too_light(clause, facts) : "";
}

std::string why_unchecked(const Clause& clause, const Facts& facts) {
  if (std::string why = unmet_condition(clause, facts); !why.empty()) return why;
  const std::optional<Value> value = value_for(clause, facts);
  if (!value) return "this run has not measured it";
  if (clause.quantity.rule == "needed" && !keeps(clause, *value))
    return "this run had only " + amount_text(clause.quantity, *value);
  return "";
}

std::optional<std::size_t> kind_of_node(const Contract& contract,
                                        const std::vector<std::string>& names, const Facts& facts) {
  std::vector<std::size_t> by_name;
  std::vector<std::size_t> for_any_name;
  for (std::size_t kind = 0; kind < contract.kinds.size(); ++kind) {
    if (contract.kinds[kind].hosts.empty()) for_any_name.push_back(kind);
    if (std::ranges::any_of(names, std::bind_front(is_named, contract.kinds[kind])))
      by_name.push_back(kind);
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
  const char* const bound = quantity.is_text()           ? ""
                            : quantity.rule == "ceiling" ? "at most "
                                                         : "at least ";
  return bound + amount_text(quantity, limit_in_report(clause));
}

}  // namespace squall::accept
