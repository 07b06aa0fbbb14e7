#include <squall/app/report/spread.hpp>

#include <algorithm>
#include <cmath>

namespace squall {

double spread_of(std::vector<double> samples) {
  if (samples.size() < 2) return NAN;
  std::sort(samples.begin(), samples.end());
  const auto percentile = [&](double percent) {
    const double place = percent / 100 * static_cast<double>(samples.size() - 1);
    const auto below = static_cast<std::size_t>(place);
    return std::lerp(samples[below], samples[below + 1], place - static_cast<double>(below));
  };
  return (percentile(84) - percentile(16)) / 2 / percentile(50);
}

void add_spread(Fields& metrics, const std::vector<double>& samples) {
  metrics.emplace_back("spread", spread_of(samples));
  metrics.emplace_back("samples", std::int64_t{std::ssize(samples)});
}

}  // namespace squall
