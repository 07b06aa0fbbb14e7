#pragma once

// What a parcel of air meets on its way through the background.

#include <storm/problem/background.hpp>

#include <functional>
#include <optional>

namespace squall::storm {

/// Follows a parcel that starts in the layer `first` warmer by `kelvin`, moves in `direction`,
/// mixes with nothing and drops all that condenses. For each layer it tells `visit` the share by
/// which the parcel is lighter than the air there, and whether it has been saturated.
void follow_parcel(const Background& air, int first, double kelvin, int direction,
                   const std::function<void(double lighter, bool is_saturated)>& visit);

/// What a forecaster reads from a sounding. The energies are for the air at the ground, in J/kg.
struct Indices {
  double cape;                  ///< the convective available potential energy
  double inhibition;            ///< It is negative or 0.
  std::optional<double> shear;  ///< from 0 to 6 km in m/s, if the sounding is that deep
};

/// Those of a problem's air, whatever its grid.
Indices indices_of(Problem problem);

}  // namespace squall::storm
