#include <atmosphere/bubbles.hpp>

#include <cmath>
#include <sstream>

namespace squall::atmosphere {
namespace {

constexpr std::size_t most_bubbles = 64;

double distance_to_points(double place, const GridAxis& axis) {
  const double spacing = axis.length / static_cast<double>(axis.cells);
  const double cell =
      std::clamp(std::floor(place / spacing), 0.0, static_cast<double>(axis.cells - 1));
  const double from_centre = std::abs(place - (cell + 0.5) * spacing);
  return std::min(from_centre, std::abs(from_centre - gauss_offset * spacing));
}

/// The numbers of each bubble, with NaN for a word that is none.
std::vector<std::vector<double>> numbers_of_bubbles(const Settings& settings) {
  std::vector<std::vector<double>> bubbles;
  if (settings.list("bubble").size() > most_bubbles)
    fail("at most ", most_bubbles, " bubbles may be given");
  for (const std::string& entry : settings.list("bubble")) {
    if (plain_word(entry) == "none") {
      if (settings.list("bubble").size() > 1)
        settings.reject_value("bubble", "cannot have both none and bubbles");
      continue;
    }
    std::vector<double>& numbers = bubbles.emplace_back();
    std::istringstream items(entry);
    for (std::string item; std::getline(items >> std::ws, item, ',');)
      numbers.push_back(plain_word(item) == "inf" ? INFINITY : parse_real(item).value_or(NAN));
  }
  return bubbles;
}

}  // namespace

std::vector<Bump> read_bubbles(const Settings& settings) {
  std::vector<Bump> bubbles;
  for (const std::vector<double>& n : numbers_of_bubbles(settings)) {
    if (n.size() != 5 || !(std::abs(n[0]) <= 1000 && std::isfinite(n[1] + n[2] + n[3] + n[4]) &&
                           n[3] > 0 && n[4] > 0)) {
      settings.reject_value(
          "bubble",
          "must be KELVIN,X,Z,RADIUS_X,RADIUS_Z, with positive radii and at most 1000 K, or none");
    }
    bubbles.push_back({n[0], n[1], n[2], n[3], n[4]});
  }
  return bubbles;
}

std::vector<Bump> read_bubbles_in_space(const Settings& settings) {
  std::vector<Bump> bubbles;
  for (const std::vector<double>& n : numbers_of_bubbles(settings)) {
    if (n.size() != 7 || !(std::abs(n[0]) <= 50 && std::isfinite(n[1] + n[2] + n[3]) && n[4] > 0 &&
                           n[5] > 0 && n[6] > 0)) {
      settings.reject_value(
          "bubble",
          "must be KELVIN,X,Y,Z,RADIUS_X,RADIUS_Y,RADIUS_Z, with positive radii and at "
          "most 50 K, or none");
    }
    bubbles.push_back({n[0], n[1], n[3], n[4], n[6], n[2], n[5]});
  }
  return bubbles;
}

bool touches_a_cell(const Bump& bubble, const GridAxis& x, const GridAxis& z) {
  if (bubble.x + bubble.radius_x <= 0 || bubble.x - bubble.radius_x >= x.length) return false;
  const double inside = bubble.x - x.length * std::floor(bubble.x / x.length);
  return std::hypot(distance_to_points(inside, x) / bubble.radius_x,
                    distance_to_points(bubble.z, z) / bubble.radius_z) < 1;
}

}  // namespace squall::atmosphere
