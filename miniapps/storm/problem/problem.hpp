#pragma once

#include <atmosphere/bubbles.hpp>
#include <atmosphere/moist_air.hpp>
#include <atmosphere/sounding.hpp>

#include <array>

namespace squall::storm {

using namespace atmosphere::moist;
using atmosphere::Bump;
using atmosphere::Sounding;

/// In the order of the grid's axes, of which x is the fastest.
enum Axis : std::uint8_t { along_z, along_y, along_x };
inline constexpr int axes = 3;

/// A kind of water, as an output file describes its mixing ratio.
struct Species {
  const char* name;
  const char* long_name;
  const char* standard_name;  ///< by the CF conventions, or empty
  const char* total = "";     ///< the name of the metric for all of it in the air, if there is one
};

/// Every scheme of microphysics has these species first.
enum FirstSpecies : std::uint8_t { vapour, cloud, rain };
inline constexpr int most_species = 7;

inline constexpr std::int64_t most_columns = 4'000'000;  ///< along x, and along y
inline constexpr std::int64_t most_levels = 1024;
inline constexpr int ghost_cells = 4;

/// All that decides the state after a given number of steps. Lengths are in metres.
struct Problem {
  std::string name{};
  std::int64_t nx = 0;
  std::int64_t ny = 0;
  std::int64_t nz = 0;
  double length = 0;
  double width = 0;
  double height = 0;
  Sounding sounding{};  ///< in place of the case's own air, unless it is empty
  double wind_x = 0;    ///< added to the background's wind
  double wind_y = 0;
  std::vector<Bump> bubbles{};
  bool bubbles_are_temperature = false;  ///< and not potential temperature
  double wave = 0;                       ///< the amplitude of w in the exact wave
  double noise = 0;                      ///< the largest random departure of theta, in kelvin
  std::int64_t seed = 0;
  double viscosity = 0;
  double damping = 0;  ///< of w at the lid, in 1/s
  double dt = 0;
  int sound_steps = 0;  ///< in a whole step
  std::string microphysics = "kessler";
  bool is_turbulent = false;  ///< whether it has the closure of Smagorinsky and Lilly
  bool is_single = false;     ///< whether the state and its arithmetic are in single precision

  std::int64_t cells(int axis) const { return std::array{nz, ny, nx}[axis]; }
  double extent(int axis) const { return std::array{height, width, length}[axis]; }
  double spacing(int axis) const { return extent(axis) / static_cast<double>(cells(axis)); }
  /// Nothing varies along an axis that has one cell.
  bool spans(int axis) const { return cells(axis) > 1; }
  /// 1 / spacing(), or 0 for such an axis.
  double per_spacing(int axis) const { return spans(axis) ? 1 / spacing(axis) : 0; }
  double cell_count() const;
  double cell_volume() const { return spacing(along_x) * spacing(along_y) * spacing(along_z); }
  double value_bytes() const { return is_single ? 4 : 8; }

  std::vector<GridAxis> grid_axes() const;

  /// Under the names of the flags. Stored files know their problem by these.
  Fields fields() const;
  /// Those of them that a branch may change.
  static std::vector<std::string> physics() {
    return {"viscosity", "damping", "dt", "sound_steps", "turbulence", "precision"};
  }
};

/// The schemes of microphysics, with the default first.
std::vector<std::string> scheme_names();
/// Those of the problem's scheme.
std::vector<Species> species_of(const Problem& problem);

/// One of the three stages of a time step.
struct Stage {
  double length;  ///< in seconds
  int sound_steps;
  bool is_last;

  double sound_step() const { return length / sound_steps; }
};

inline std::array<Stage, 3> stages_of(double dt, int sound_steps) {
  return {{{dt / 3, (sound_steps + 2) / 3, false},
           {dt / 2, (sound_steps + 1) / 2, false},
           {dt, sound_steps, true}}};
}

/// That in which the sound steps advance the horizontal momenta.
enum class Frame : std::uint8_t {
  ground,  ///< It is cheaper, but a wind slowly amplifies noise in it.
  wind,    ///< of the background, in each layer
};

/// The weight of the new value in the vertically implicit terms, and that of the old one.
inline constexpr double new_weight = 0.55;
inline constexpr double old_weight = 0.45;
/// The share of its last change by which the pressure is carried forward, which damps the sound.
inline constexpr double sound_damping = 0.1;

/// A smaller amount of water is none. This keeps subnormal numbers, which are slow, out of a run.
inline constexpr double negligible = 1e-30;
/// The same for a type of value. The product of two floats of this size is still a normal number.
template <class Real>
inline constexpr Real negligible_in = static_cast<Real>(sizeof(Real) == 8 ? negligible : 1e-15);

/// The parts into which a step is divided, so that rain at 20 m/s crosses at most one cell in each.
int fall_steps(double dt, double dz);

}  // namespace squall::storm
