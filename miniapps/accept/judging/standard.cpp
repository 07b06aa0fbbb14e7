#include <accept/judging/standard.hpp>

#include <squall/math/median.hpp>

#include <cmath>

namespace squall::accept {

Standard::Standard(const std::vector<double>& rates, double least_gap, bool fixed, double most_gap)
    : peers(rates.size()), median(squall::median(rates)), floor(least_gap) {
  std::vector<double> deviations = rates;
  for (double& value : deviations) value = std::abs(value / median - 1);
  spread = 1.4826 * squall::median(deviations);
  const double by_chance = (1 + std::sqrt(2 * std::log(static_cast<double>(peers)))) * spread;
  gap = fixed ? floor : std::max(floor, std::min(by_chance, most_gap));
}

Fields Standard::row(const std::string& check, const std::string& rate,
                     const std::string& group) const {
  return {{"check", check},
          {"quantity", rate},
          {"limit", (1 - gap) * median},
          {"group", group},
          {"peers", static_cast<std::int64_t>(peers)},
          {"median", median},
          {"spread_percent", 100 * spread},
          {"floor_percent", 100 * floor},
          {"gap_percent", 100 * gap}};
}

}  // namespace squall::accept
