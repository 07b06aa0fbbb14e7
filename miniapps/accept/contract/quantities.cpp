#include <accept/contract/quantities.hpp>

#include <squall/app/cli/toml.hpp>

#include <squall_quantities_toml.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace squall::accept {
namespace {

std::vector<Quantity> read_quantities() {
  const auto file = parse_toml("table", squall_quantities_toml, "quantities.toml");
  std::vector<Quantity> table;
  for (const Toml& row : file.items.at(0).items) {
    Quantity& q = table.emplace_back();
    for (const Toml& cell : row.items) {
      for (const auto& [key, member] : {std::pair{"name", &q.name},
                                        {"part", &q.part},
                                        {"key", &q.key},
                                        {"rule", &q.rule},
                                        {"words", &q.words},
                                        {"unit", &q.unit}}) {
        if (cell.key == key) *member = value_text(cell.value);
      }
      if (cell.key == "scale") q.scale = number_of(cell.value).value_or(1);
      if (cell.key == "job") q.of_job = true;
    }
  }
  return table;
}

}  // namespace

const std::vector<Quantity>& quantities() {
  static const std::vector<Quantity> table = read_quantities();
  return table;
}

Quantity quantity_of(const std::string& name) {
  const auto known = std::ranges::find(quantities(), name, &Quantity::name);
  if (known != quantities().end()) return *known;
  Quantity other{.name = name, .words = name};
  // The name of an environment variable stays as it is.
  if (std::ranges::none_of(name, [](char c) { return c >= 'A' && c <= 'Z'; }))
    std::ranges::replace(other.words, '_', ' ');
  return other;
}

std::string plain_number(double value) {
  if (value == 0 || !std::isfinite(value)) return fmt::format("{}", value);
  const int decimals =
      std::clamp(3 - static_cast<int>(std::floor(std::log10(std::abs(value)))), 0, 12);
  std::string digits = fmt::format("{:.{}f}", value, decimals);
  if (decimals > 0) digits.erase(digits.find_last_not_of('0') + 1);
  if (digits.ends_with('.')) digits.pop_back();
  return digits;
}

std::string amount_text(const Quantity& quantity, const Value& value) {
  if (const bool* const truth = std::get_if<bool>(&value)) return *truth ? "yes" : "no";
  const std::optional<double> number = number_of(value);
  if (!number) return value_text(value);
  return plain_number(*number / quantity.scale) + (quantity.unit.empty() ? "" : " ") +
         quantity.unit;
}

}  // namespace squall::accept
