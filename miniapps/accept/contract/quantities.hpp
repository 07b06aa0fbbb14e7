#pragma once

// The names, words and units of all that a run measures. Their table is that of squall-report, in
// tools/squall_tools/report/quantities.toml, which describes the members.

#include <squall/app/report/result.hpp>

namespace squall::accept {

struct Quantity {
  std::string name;
  std::string part{};
  std::string key{};
  std::string rule = "floor";
  std::string words{};
  std::string unit{};
  double scale = 1;
  bool of_job = false;

  bool is_speed() const { return part != "contents" && part != "soak" && part != "require"; }
  bool is_text() const { return rule == "words" || rule == "version"; }
  bool is_limit_on_errors() const { return part == "contents" && rule == "ceiling"; }
  bool is_better(double a, double b) const { return rule == "ceiling" ? a < b : a > b; }
};

const std::vector<Quantity>& quantities();

/// For a name that the table lacks, it has the name's own words and no unit.
Quantity quantity_of(const std::string& name);

inline std::string words_of(const std::string& name) { return quantity_of(name).words; }

/// Four digits without an exponent.
std::string plain_number(double value);

/// A value from a report, as people read it: "1.2 GB/s".
std::string amount_text(const Quantity& quantity, const Value& value);

}  // namespace squall::accept
