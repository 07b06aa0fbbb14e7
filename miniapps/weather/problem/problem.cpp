#include <weather/problem/problem.hpp>

#include <atmosphere/sounding_file.hpp>

#include <squall/simulation/identity.hpp>

#include <fmt/format.h>

namespace squall::weather {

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
  return all;
}

void Problem::require_room_for_a_sweep() const {
  require(std::min(nx, nz) >= sweep_reach, "the grid of ", nx, " x ", nz,
          " cells is too small for any number of ranks: each needs a block of at least ",
          sweep_reach, " x ", sweep_reach);
}

std::string Problem::identity() const {
  Fields all = fields();
  if (!origin.empty()) all.emplace_back("origin", origin);
  if (time_offset != 0) all.emplace_back("time_offset", time_offset);
  return identity_of(all);
}

std::string Problem::difference_from(const std::string& stored) const {
  return difference_between(stored, identity());
}

}  // namespace squall::weather
