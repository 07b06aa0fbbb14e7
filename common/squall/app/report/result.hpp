#pragma once

#include <squall/app/probe/traffic.hpp>

#include <cstdint>
#include <optional>
#include <string>
#include <tuple>
#include <utility>
#include <variant>
#include <vector>

namespace squall {

/// A setting or a metric, as a report holds it.
using Value = std::variant<bool, std::int64_t, double, std::string>;

/// Named values, in the order in which the report lists them.
using Fields = std::vector<std::pair<std::string, Value>>;

/// The values are the exit codes.
enum class Verdict : std::uint8_t { pass = 0, incomplete = 1, wrong = 2, slow = 5 };

/// The word for it in a report.
const char* name_of(Verdict verdict);

/// A wrong answer outranks a run that did not finish, which outranks a slow one.
Verdict worse_of(Verdict a, Verdict b);

/// One test of a run's result, with what it has found and what it allows.
struct Check {
  /// A skipped check counts neither way.
  enum class State : std::uint8_t { passed, failed, skipped };

  std::string name;
  State state = State::skipped;
  double value = 0;
  double limit = 0;
  std::optional<double> lower_limit{};
  std::string note{};  ///< why it failed or was skipped
  Verdict on_failure = Verdict::wrong;

  /// Passes if |value| <= limit, and so never for a NaN. The note is kept only on failure.
  static Check at_most(std::string name, double value, double limit, const std::string& note = "");
  /// Passes if the value lies from `lower` to `upper`.
  static Check between(std::string name, double value, double lower, double upper);
  /// A check that could not be made.
  static Check skipped(std::string name, std::string reason);
  /// Compares a digest with the known one.
  static Check known_digest(std::uint64_t digest, std::uint64_t known);

  static auto members(auto& self) {
    return std::tie(self.name, self.state, self.value, self.limit, self.lower_limit, self.note,
                    self.on_failure);
  }
};

/// What a run found. It is the same on every rank, except where a program says otherwise.
struct Result {
  Fields problem;
  Fields metrics;
  std::vector<Check> checks;
  std::uint64_t digest = 0;
  std::vector<std::pair<std::string, std::vector<Fields>>> lists;  ///< further keys of the report
  double working_bytes = 0;  ///< what a rank's timed kernels touch; sizes the bandwidth probe
  /// The work that a weak series keeps the same for each rank. By default it is the figure of merit
  /// times the metric `seconds`.
  std::optional<double> work{};
  std::string headline{};  ///< what the verdict covers and what it does not, if that can vary
  std::vector<std::pair<std::string, std::string>> not_judged{};  ///< each with the reason
  /// What the timed kernels move, the part with the widest reach first. By default they copy among
  /// the `working_bytes`.
  std::vector<Traffic> traffic{};

  /// The worst that a failed check stands for.
  Verdict verdict() const;
  /// A numeric metric. Throws if there is none.
  double metric(const std::string& name) const;
};

/// Sixteen hexadecimal digits.
std::string digest_text(std::uint64_t digest);
/// The digest that such digits stand for, or nothing if they are not such.
std::optional<std::uint64_t> parse_digest(const std::string& digits);

/// The value as a number, unless it is a string.
std::optional<double> number_of(const Value& value);

/// A value for people to read.
std::string value_text(const Value& value);

}  // namespace squall
