#include <weather/problem.hpp>

#include <weather/io/checksum.hpp>
#include <weather/io/sounding_file.hpp>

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

Problem Problem::with_physics_of(const Problem& branch) const {
  Problem p = *this;
  p.updraft = branch.updraft;
  p.inflow = branch.inflow;
  p.viscosity = branch.viscosity;
  p.hyperviscosity = branch.hyperviscosity;
  p.damping_rate = branch.damping_rate;
  p.cfl = branch.cfl;
  p.single_precision = branch.single_precision;
  p.walls = branch.walls;
  p.faces = branch.faces;
  p.origin = branch.origin;
  p.time_offset = branch.time_offset;
  return p;
}

Fields Problem::fields() const {
  std::string listed;
  for (const Bump& b : bubbles) {
    listed += fmt::format("{}{},{},{},{},{}", listed.empty() ? "" : " ", b.amplitude, b.x, b.z,
                          b.radius_x, b.radius_z);
  }
  Fields all{{"case", name},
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
  if (walls == WallKind::linear) all.emplace_back("walls", "linear");
  if (faces == FaceOrder::sixth) all.emplace_back("faces", "sixth");
  if (damping_rate != 0) all.emplace_back("damping_rate", damping_rate);
  if (!sounding.empty()) all.emplace_back("sounding", checksum_of(sounding_text(sounding)));
  if (!origin.empty()) all.emplace_back("origin", origin);
  if (time_offset != 0) all.emplace_back("time_offset", time_offset);
  return all;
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
  for (const auto& [key, line] : theirs) {
    there += (there.empty() ? "" : ", ") + printable(line);
    here += (here.empty() ? "no " : ", no ") + printable(key);
  }
  return here.empty() ? "" : "it has " + there + ", but this run has " + here;
}

}  // namespace squall::weather
