#include <storm/problem/cases.hpp>

#include <squall/math/portable.hpp>
#include <squall/runtime/table.hpp>

#include <cmath>

namespace squall::storm {
namespace {

/// The potential temperature and the humidity of Weisman and Klemp (1982).
Air unstable_air(double z) {
  constexpr double tropopause = 12000;
  if (z > tropopause) {
    return {.theta = 343 * portable::exp(gravity * (z - tropopause) / (213 * cp)),
            .vapour = 1,
            .humidity = 0.25};
  }
  const double s = z / tropopause * std::sqrt(std::sqrt(z / tropopause));
  return {.theta = 300 + 43 * s, .vapour = 1, .humidity = 1 - 0.75 * s};
}

/// The wind turns through a quarter circle, and is seen from the moving storm.
Air supercell_air(double z) {
  const double turned = std::min(z / 2000, 1.0);
  Air air = unstable_air(z);
  air.vapour = 0.014;
  air.u =
      7 * (1 - portable::cos_quarter_turns(turned)) + 6 * std::clamp(z / 1000 - 2, 0.0, 4.0) - 12.5;
  air.v = 7 * portable::cos_quarter_turns(1 - turned) - 3;
  return air;
}

Air squall_line_air(double z) {
  Air air = unstable_air(z);
  if (z < 1200) air = {.theta = air.theta, .vapour = 0.014};
  air.u = 12 * std::min(z / 2500 - 1, 0.0);
  return air;
}

Air neutral_air(double /*z*/) { return {.theta = 300}; }

Air isothermal_air(double z) {
  return {.theta = wave_temperature * portable::exp(gravity * z / (cp * wave_temperature)),
          .u = 20,
          .v = -10};
}

Bump bubble_of(double kelvin, double z, double radius_x, double radius_y, double radius_z) {
  return {kelvin, 0, z, radius_x, radius_z, 0, radius_y};
}

}  // namespace

const std::vector<Case>& cases() {
  // clang-format off
  static const std::vector<Case> table{
      {"supercell",
       {.nx = 128, .ny = 128, .nz = 40, .length = 128e3, .width = 128e3, .height = 20e3,
        .damping = 0.2},
       3600, bubble_of(1, 1400, 10e3, 10e3, 1400), supercell_air},
      {"squall-line",
       {.nx = 1500, .ny = 1, .nz = 240, .length = 150e3, .width = 150e3, .height = 24e3,
        .viscosity = 200, .damping = 0.2},
       3000, bubble_of(3, 2000, 10e3, INFINITY, 1500), squall_line_air},
      {"thermal",
       {.nx = 200, .ny = 1, .nz = 100, .length = 20e3, .width = 20e3, .height = 10e3},
       1000, bubble_of(2, 2000, 2000, 2000, 2000), neutral_air},
      {"density-current",
       {.nx = 1024, .ny = 1, .nz = 128, .length = 51200, .width = 51200, .height = 6400,
        .bubbles_are_temperature = true, .viscosity = 75},
       900, bubble_of(-15, 3000, 4000, 4000, 2000), neutral_air},
      {"exact-wave",
       {.nx = 40, .ny = 32, .nz = 20, .length = 20e3, .width = 16e3, .height = 10e3, .wave = 1e-4},
       300, {}, isothermal_air}};
  // clang-format on
  return table;
}

const Case& find_case(const std::string& name) { return find_entry(cases(), name, "case"); }

Air air_at(const Problem& problem, double z) {
  if (problem.sounding.empty()) return find_case(problem.name).air(z);
  const Sounding::Level level = problem.sounding.at(z);
  return {level.theta, level.wind, level.wind_y, level.vapour / 1000};
}

std::vector<Bump> usual_bubbles(const Problem& problem) {
  Bump bubble = find_case(problem.name).bubble;
  if (bubble.amplitude == 0) return {};
  bubble.x = problem.length / 2;
  bubble.y = problem.width / 2;
  return {bubble};
}

Problem standard_case(const std::string& name) {
  Problem problem = find_case(name).usual;
  problem.name = name;
  problem.bubbles = usual_bubbles(problem);
  return problem;
}

}  // namespace squall::storm
