#include <weather/problem.hpp>

#include <squall/runtime/error.hpp>

#include <fmt/format.h>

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

const std::vector<std::string>& case_names() {
  static const std::vector<std::string> names{"thermal", "collision", "density-current",
                                              "gravity-waves", "injection"};
  return names;
}

Problem standard_case(const std::string& name, double length) {
  Problem problem;
  problem.name = name;
  problem.length = length;
  const double middle = length / 2;
  if (name == "thermal") {
    problem.bubbles = {{3, middle, 2000, 2000, 2000}};
  } else if (name == "collision") {
    problem.bubbles = {{20, middle, 2000, 2000, 2000}, {-20, middle, 8000, 2000, 2000}};
  } else if (name == "density-current") {
    problem.bubbles = {{-20, middle, 5000, 4000, 2000}};
  } else if (name == "gravity-waves") {
    problem.buoyancy_frequency = 0.02;
    problem.wind = 15;
    problem.updraft = 0.03;
  } else {
    require(name == "injection", "there is no case \"", name, "\"");
    problem.inflow = 50;
  }
  return problem;
}

}  // namespace squall::weather
