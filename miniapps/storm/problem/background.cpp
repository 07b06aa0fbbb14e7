#include <storm/problem/background.hpp>

#include <storm/problem/cases.hpp>
#include <storm/problem/thermodynamics.hpp>

#include <optional>

namespace squall::storm {
namespace {

Layer layer_at_pressure(const Air& air, double pressure) {
  const double exner = portable::pow(pressure / p0, rd / cp);
  const double Theta = pressure / (rd * exner);
  const double qv =
      air.humidity > 0
          ? std::min(air.vapour, air.humidity * saturation(air.theta * exner, pressure))
          : air.vapour;
  return {Theta / (air.theta * (1 + rv_over_rd * qv)),
          Theta,
          pressure,
          exner,
          air.theta,
          qv,
          air.u,
          air.v,
          0};
}

double weight_of_half(const Layer& layer, double dz) {
  return gravity * dz / 2 * layer.rho * (1 + layer.qv);
}

/// The layer whose lower half weighs as much as the pressure falls from `at_floor` to its centre.
std::optional<Layer> balanced_layer(const Air& air, double at_floor, double dz) {
  constexpr double coldest = 40;  // in kelvin, just above the pole of the saturation formula
  if (!(at_floor > 0)) return std::nullopt;
  double low = 0;
  double high = at_floor;
  for (int halving = 0; halving < 60; ++halving) {
    const double middle = (low + high) / 2;
    const bool is_high = air.theta * portable::pow(middle / p0, rd / cp) > coldest &&
                         middle + weight_of_half(layer_at_pressure(air, middle), dz) > at_floor;
    (is_high ? high : low) = middle;
  }
  const Layer layer = layer_at_pressure(air, high);
  if (!(layer.theta * layer.exner > coldest + 1)) return std::nullopt;
  return layer;
}

}  // namespace

Background background_of(const Problem& problem) {
  const double dz = problem.spacing(along_z);
  Background layers;
  double at_floor = problem.sounding.empty() ? p0 : 100 * problem.sounding.millibars();
  for (int k = 0; k < problem.nz; ++k) {
    std::optional<Layer> layer = balanced_layer(air_at(problem, (k + 0.5) * dz), at_floor, dz);
    if (!layer) break;
    at_floor = layer->pressure - weight_of_half(*layer, dz);
    layer->u += problem.wind_x;
    layer->v += problem.wind_y;
    if (const double depth = 4.0 * k / static_cast<double>(problem.nz) - 3; depth > 0) {
      const double sine = portable::cos_quarter_turns(1 - depth);
      layer->damping = problem.damping * sine * sine;
    }
    layers.push_back(*layer);
  }
  return layers;
}

double humidity_of(const Layer& layer) {
  return layer.qv > 0 ? layer.qv / saturation(layer.theta * layer.exner, layer.pressure) : 0;
}

}  // namespace squall::storm
