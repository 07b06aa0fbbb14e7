#include <atmosphere/sounding.hpp>

#include <atmosphere/dry_air.hpp>

#include <squall/math/portable.hpp>

#include <algorithm>

namespace squall::atmosphere {
namespace {

/// The integral of g / (cp theta) over a layer in which theta is linear.
double exner_drop(const Sounding::Level& from, const Sounding::Level& to) {
  const double ratio = to.theta / from.theta;
  const double shape = ratio == 1 ? 1 : portable::log(ratio) / (ratio - 1);
  return gravity * (to.z - from.z) / (cp * from.theta) * shape;
}

}  // namespace

Sounding::Sounding(double millibars, std::vector<Level> levels)
    : millibars_(millibars),
      levels_(std::move(levels)),
      exners_{portable::pow(100 * millibars / p0, rd / cp)} {
  for (std::size_t n = 1; n < levels_.size(); ++n)
    exners_.push_back(exners_.back() - exner_drop(levels_[n - 1], levels_[n]));
}

std::size_t Sounding::level_below(double z) const {
  const auto above = std::partition_point(levels_.begin() + 1, levels_.end(),
                                          [z](const Level& level) { return level.z <= z; });
  return above - levels_.begin() - 1;
}

Sounding::Level Sounding::at(double z) const {
  const std::size_t n = level_below(z);
  const Level& below = levels_[n];
  if (z < 0 || n + 1 == levels_.size())
    return {z, below.theta, below.wind, below.wind_y, below.vapour};
  const Level& above = levels_[n + 1];
  const double share = (z - below.z) / (above.z - below.z);
  const auto between = [&](double Level::* of) {
    return below.*of + share * (above.*of - below.*of);
  };
  return {z, between(&Level::theta), between(&Level::wind), between(&Level::wind_y),
          between(&Level::vapour)};
}

double Sounding::exner_at(double z) const {
  const std::size_t n = level_below(z);
  return exners_[n] - exner_drop(levels_[n], at(z));
}

}  // namespace squall::atmosphere
