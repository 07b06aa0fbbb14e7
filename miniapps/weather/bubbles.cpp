#include <weather/bubbles.hpp>

#include <cmath>

namespace squall::weather {
namespace {

double distance_to_points(double place, std::int64_t cells, double spacing) {
  const double cell = std::clamp(std::floor(place / spacing), 0.0, static_cast<double>(cells - 1));
  const double from_centre = std::abs(place - (cell + 0.5) * spacing);
  return std::min(from_centre, std::abs(from_centre - gauss_offset * spacing));
}

}  // namespace

bool touches_a_cell(const Bump& bubble, const Problem& problem) {
  if (bubble.x + bubble.radius_x <= 0 || bubble.x - bubble.radius_x >= problem.length) return false;
  const double x = bubble.x - problem.length * std::floor(bubble.x / problem.length);
  return std::hypot(distance_to_points(x, problem.nx, problem.dx()) / bubble.radius_x,
                    distance_to_points(bubble.z, problem.nz, problem.dz()) / bubble.radius_z) < 1;
}

}  // namespace squall::weather
