#include <weather/checks/lineage.hpp>

#include <array>
#include <cmath>

namespace squall::weather {
namespace {

constexpr std::array<const char*, 3> words_for_bits{"portable", "unknown", "of-platform"};
constexpr std::array<std::pair<const char*, double Totals::*>, 4> stored_totals{
    {{"mass-departure", &Totals::mass_departure},
     {"mass", &Totals::mass},
     {"mini-weather-energy", &Totals::mini_weather_energy},
     {"energy", &Totals::energy}}};

}  // namespace

std::optional<Lineage> Lineage::from(const Settings& carried) {
  if (!carried.has("bits")) return std::nullopt;
  const std::string word = carried.choice("bits", {words_for_bits.begin(), words_for_bits.end()});
  Lineage lineage{.bits = Bits(std::ranges::find(words_for_bits, word) - words_for_bits.begin())};
  for (const auto& [name, total] : stored_totals)
    lineage.initial.*total = carried.real(name, NAN, -1e300, 1e300);
  return lineage;
}

Fields Lineage::to_carry() const {
  Fields all{{"bits", words_for_bits[static_cast<int>(bits)]}};
  for (const auto& [name, total] : stored_totals) all.emplace_back(name, initial.*total);
  return all;
}

}  // namespace squall::weather
