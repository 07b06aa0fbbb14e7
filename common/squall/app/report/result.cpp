#include <squall/app/report/result.hpp>

#include <squall/runtime/error.hpp>

#include <fmt/format.h>

#include <charconv>
#include <cmath>

namespace squall {

const char* name_of(Verdict verdict) {
  if (verdict == Verdict::pass) return "pass";
  if (verdict == Verdict::incomplete) return "incomplete";
  return verdict == Verdict::wrong ? "wrong" : "slow";
}

Verdict worse_of(Verdict a, Verdict b) {
  for (const Verdict verdict : {Verdict::wrong, Verdict::incomplete, Verdict::slow}) {
    if (a == verdict || b == verdict) return verdict;
  }
  return Verdict::pass;
}

Check Check::at_most(std::string name, double value, double limit, const std::string& note) {
  const bool passed = std::abs(value) <= limit;
  return {std::move(name),   passed ? State::passed : State::failed, value, limit, {},
          passed ? "" : note};
}

Check Check::between(std::string name, double value, double lower, double upper) {
  return {std::move(name), value >= lower && value <= upper ? State::passed : State::failed, value,
          upper, lower};
}

Check Check::skipped(std::string name, std::string reason) {
  return {.name = std::move(name), .note = std::move(reason)};
}

Check Check::known_digest(std::uint64_t digest, std::uint64_t known) {
  return at_most(
      "digest", digest == known ? 0 : 1, 0,
      text("the digest is ", digest_text(digest), ", but ", digest_text(known), " is expected"));
}

Verdict Result::verdict() const {
  Verdict worst = Verdict::pass;
  for (const Check& check : checks) {
    if (check.state == Check::State::failed) worst = worse_of(worst, check.on_failure);
  }
  return worst;
}

double Result::metric(const std::string& name) const {
  for (const auto& [key, value] : metrics) {
    if (const auto number = number_of(value); number && key == name) return *number;
  }
  fail("the result has no numeric metric \"", name, "\"");
}

std::string digest_text(std::uint64_t digest) { return fmt::format("{:016x}", digest); }

std::optional<std::uint64_t> parse_digest(const std::string& digits) {
  std::uint64_t digest = 0;
  const char* const end = digits.data() + digits.size();
  const bool whole =
      digits.size() == 16 && std::from_chars(digits.data(), end, digest, 16).ptr == end;
  return whole ? std::optional(digest) : std::nullopt;
}

std::optional<double> number_of(const Value& value) {
  if (const auto* const real = std::get_if<double>(&value)) return *real;
  if (const auto* const whole = std::get_if<std::int64_t>(&value))
    return static_cast<double>(*whole);
  if (const auto* const truth = std::get_if<bool>(&value)) return *truth ? 1 : 0;
  return std::nullopt;
}

std::string value_text(const Value& value) {
  if (const auto* const real = std::get_if<double>(&value)) return fmt::format("{:.6g}", *real);
  return std::visit([](const auto& other) { return fmt::format("{}", other); }, value);
}

}  // namespace squall
