#include <weather/problem.hpp>

#include <squall/runtime/error.hpp>

#include <fmt/format.h>

#include <map>
#include <sstream>

namespace squall::weather {
namespace {

/// Each line of an identity, under its name.
std::multimap<std::string, std::string> settings_in(const std::string& identity) {
  std::multimap<std::string, std::string> settings;
  std::istringstream lines(identity);
  for (std::string line; std::getline(lines, line);) {
    if (!line.empty()) settings.emplace(line.substr(0, line.find('=')), line);
  }
  return settings;
}

}  // namespace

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
  const auto ours = settings_in(identity());
  auto theirs = settings_in(stored);
  std::string there;
  std::string here;
  for (const auto& [key, own] : ours) {
    const auto other = theirs.extract(key);
    if (other && other.mapped() == own) continue;
    there += (there.empty() ? "" : ", ") + (other ? printable(other.mapped()) : "no " + key);
    here += (here.empty() ? "" : ", ") + own;
  }
  if (!theirs.empty())
    return "it has " + printable(theirs.begin()->second) +
           ", a setting that this run does not know";
  return here.empty() ? "" : "it has " + there + ", but this run has " + here;
}

}  // namespace squall::weather
