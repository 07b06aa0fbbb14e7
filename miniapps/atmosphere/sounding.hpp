#pragma once

#include <vector>

namespace squall::atmosphere {

/// A background that is given at a list of heights. It is linear between them, and constant
/// beyond the ends.
class Sounding {
public:
  struct Level {
    double z;
    double theta;
    double wind;
    double wind_y = 0;
    double vapour = 0;  ///< the mixing ratio, in g/kg

    bool operator==(const Level&) const = default;
  };

  Sounding() = default;
  /// The heights start at 0 and rise. `millibars` is the pressure at the ground.
  Sounding(double millibars, std::vector<Level> levels);

  bool empty() const { return levels_.empty(); }
  double millibars() const { return millibars_; }
  const std::vector<Level>& levels() const { return levels_; }

  // These have the same bits on every machine.
  Level at(double z) const;
  /// The Exner function that is in hydrostatic balance with at(), if the air is dry.
  double exner_at(double z) const;

  bool operator==(const Sounding&) const = default;

private:
  /// The number of the last level that is not above z, or 0.
  std::size_t level_below(double z) const;

  double millibars_ = 0;
  std::vector<Level> levels_;
  std::vector<double> exners_;  // of the levels
};

}  // namespace squall::atmosphere
