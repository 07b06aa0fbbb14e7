#include <storm/problem/problem.hpp>

#include <atmosphere/sounding_file.hpp>

#include <squall/simulation/identity.hpp>

#include <fmt/format.h>

#include <cmath>

namespace squall::storm {

double Problem::cell_count() const {
  return static_cast<double>(nx) * static_cast<double>(ny) * static_cast<double>(nz);
}

std::vector<GridAxis> Problem::grid_axes() const {
  return {{.cells = nz, .boundary = Boundary::closed, .keep_whole = true, .length = height},
          {.cells = ny, .boundary = Boundary::periodic, .ghosts = ghost_cells, .length = width},
          {.cells = nx, .boundary = Boundary::periodic, .ghosts = ghost_cells, .length = length}};
}

Fields Problem::fields() const {
  std::string list;
  for (const Bump& b : bubbles) {
    list += fmt::format("{}{},{},{},{},{},{},{}", list.empty() ? "" : " ", b.amplitude, b.x, b.y,
                        b.z, b.radius_x, b.radius_y, b.radius_z);
  }
  Fields all{{"case", name},
             {"nx", nx},
             {"ny", ny},
             {"nz", nz},
             {"length", length},
             {"width", width},
             {"height", height},
             {"wind", fmt::format("{},{}", wind_x, wind_y)},
             {"bubble", list.empty() ? "none" : list},
             {"viscosity", viscosity},
             {"damping", damping},
             {"dt", dt},
             {"sound_steps", std::int64_t{sound_steps}}};
  // Files that have none of these settings have their defaults.
  if (noise > 0) all.insert(all.end(), {{"noise", noise}, {"seed", seed}});
  if (microphysics != Problem().microphysics) all.emplace_back("microphysics", microphysics);
  if (is_turbulent) all.emplace_back("turbulence", "smagorinsky");
  if (is_single) all.emplace_back("precision", "single");
  if (!sounding.empty())
    all.emplace_back("sounding_checksum", checksum_of(sounding_text(sounding)));
  return all;
}

int fall_steps(double dt, double dz) {
  return std::max(1, static_cast<int>(std::ceil(20 * dt / dz)));
}

}  // namespace squall::storm
