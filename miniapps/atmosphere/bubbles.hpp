#pragma once

// The warm and cold bubbles that set a flow going.

#include <squall/app/cli/settings.hpp>
#include <squall/comm/decomposition.hpp>

#include <limits>

namespace squall::atmosphere {

/// amplitude * cos^2(pi d / 2) inside an ellipsoid, where d is the scaled distance from its centre.
struct Bump {
  double amplitude;
  double x;
  double z;
  double radius_x;
  double radius_z;
  double y = 0;
  double radius_y = std::numeric_limits<double>::infinity();

  bool operator==(const Bump&) const = default;
};

/// The bubbles of the setting `bubble`, of which each is KELVIN,X,Z,RADIUS_X,RADIUS_Z.
std::vector<Bump> read_bubbles(const Settings& settings);
/// The same for KELVIN,X,Y,Z,RADIUS_X,RADIUS_Y,RADIUS_Z. A radius may be `inf`.
std::vector<Bump> read_bubbles_in_space(const Settings& settings);

/// A cell's average is taken over its three Gauss-Legendre points in each direction: its centre,
/// and those that lie this share of its width to either side.
inline constexpr double gauss_offset = 0.3872983346207417;

/// Whether any of those points lies inside a bubble that reaches into the domain. x is periodic.
bool touches_a_cell(const Bump& bubble, const GridAxis& x, const GridAxis& z);

}  // namespace squall::atmosphere
