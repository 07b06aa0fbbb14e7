#pragma once

#include <storm/problem/problem.hpp>

namespace squall::storm {

/// The undisturbed air in one layer of cells.
struct Layer {
  double rho;    ///< of the dry air
  double Theta;  ///< rho theta_m
  double pressure;
  double exner;
  double theta;
  double qv;
  double u;
  double v;
  double damping;  ///< of w on the layer's lower face, in 1/s
};

/// The layers from the ground up, in hydrostatic balance on the grid. They have the same bits on
/// every machine.
using Background = std::vector<Layer>;

/// It has fewer than nz layers if the pressure falls to nothing below the lid.
Background background_of(const Problem& problem);

inline bool is_moist(const Background& background) {
  return std::ranges::any_of(background, [](const Layer& layer) { return layer.qv > 0; });
}

/// The relative humidity, which is 1 in saturated air.
double humidity_of(const Layer& layer);

}  // namespace squall::storm
