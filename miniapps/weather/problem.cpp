#include <weather/problem.hpp>

#include <fmt/format.h>

#include <sstream>

namespace squall::weather {

Fields Problem::fields() const {
  std::string listed;
  for (const Bump& b : bubbles) {
    listed += fmt::format("{}{},{},{},{},{}", listed.empty() ? "" : " ", b.amplitude, b.x, b.z,
                          b.radius_x, b.radius_z);
  }
  return {{"case", name},
          {"nx", nx},
          {"nz", nz},
          {"length", length},
          {"height", height},
          {"theta", theta},
          {"buoyancy_frequency", buoyancy_frequency},
          {"wind", wind},
          {"bubble", listed.empty() ? "none" : listed},
          {"bubble_kind", bubbles_are_temperature ? "temperature" : "theta"},
          {"bubble_keeps", bubbles_keep_pressure ? "pressure" : "density"},
          {"updraft", updraft},
          {"inflow", inflow},
          {"viscosity", viscosity},
          {"hyperviscosity", hyperviscosity},
          {"cfl", cfl},
          {"precision", single_precision ? "single" : "double"}};
}

std::string Problem::identity() const {
  std::string lines;
  for (const auto& [key, value] : fields()) {
    lines += key + '=' +
             std::visit([](const auto& plain) { return fmt::format("{}", plain); }, value) + '\n';
  }
  return lines;
}

std::string Problem::difference_from(const std::string& stored) const {
  std::istringstream theirs(stored);
  std::istringstream ours(identity());
  std::string there;
  std::string here;
  for (std::string own; std::getline(ours, own);) {
    std::string other;
    std::getline(theirs, other);
    if (other == own) continue;
    there += (there.empty() ? "" : ", ") + other;
    here += (here.empty() ? "" : ", ") + own;
  }
  return here.empty() ? "" : "it has " + there + ", but this run has " + here;
}

}  // namespace squall::weather
