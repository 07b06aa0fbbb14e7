#pragma once

#include <atmosphere/bubbles.hpp>
#include <atmosphere/dry_air.hpp>
#include <atmosphere/sounding.hpp>

#include <squall/app/report/result.hpp>
#include <squall/comm/decomposition.hpp>

#include <algorithm>
#include <cstdint>
#include <string>
#include <vector>

namespace squall::weather {

using atmosphere::Bump, atmosphere::Sounding;
using atmosphere::cp, atmosphere::cv, atmosphere::gravity, atmosphere::p0, atmosphere::rd;

// Pressure is c0 (rho theta)^gamma.
inline constexpr double c0 = 27.5629410929725921310572974482;
inline constexpr double gamma = 1.40027894002789400278940027894;
/// `cfl` counts the cells that a signal of this speed would cross in a step.
inline constexpr double nominal_signal = 450;

/// The state of a cell. Density and rho theta are departures from the background.
enum Variable : std::uint8_t { rho, rho_u, rho_w, rho_theta };
inline constexpr int variables = 4;

/// A stage reaches two cells, so the three stages of a sweep reach six. No block is smaller.
inline constexpr int stage_reach = 2;
inline constexpr int sweep_reach = 3 * stage_reach;
/// With sixth-order faces, a stage reaches this far instead.
inline constexpr int wide_reach = 3;
/// No variant needs more ghost cells than those of two sweeps.
inline constexpr int longest_reach = 2 * sweep_reach;

/// How the ghost cells beyond the floor and the lid are made from the cells inside.
enum class WallKind : std::uint8_t { copy, linear };

/// The order of the values at faces, and of the damping that goes with them.
enum class FaceOrder : std::uint8_t { fourth, sixth };

/// One rank's block of the grid.
struct Subdomain {
  AxisSplit x;
  AxisSplit z;
};

/// All that decides the state after a given number of steps.
struct Problem {
  std::string name = "thermal";
  std::int64_t nx = 400;
  std::int64_t nz = 200;
  double length = 20000;
  double height = 10000;
  double theta = 300;  ///< of the background at the ground
  double buoyancy_frequency = 0;
  double wind = 0;
  std::vector<Bump> bubbles;
  bool bubbles_are_temperature = false;  ///< and not potential temperature
  bool bubbles_keep_pressure = false;    ///< and not density
  double updraft = 0;                    ///< the peak acceleration of the gravity-wave source
  double inflow = 0;                     ///< the speed of the injected jet
  double viscosity = 0;
  double hyperviscosity = 0.05;
  double cfl = 1.5;
  bool single_precision = false;
  /// Whether a bubble continues across the periodic edge. It is false only after a checkpoint that
  /// lacks the attribute of this name, and is no part of the identity.
  bool bubbles_wrap = true;
  WallKind walls = WallKind::copy;
  FaceOrder faces = FaceOrder::fourth;
  double damping_rate = 0;  ///< of the shortest wave, per second, beside the hyperviscosity
  double wave = 0;          ///< the exact wave's vertical wind, which only its case sets
  Sounding sounding{};      ///< if there is one, it replaces `theta` and `buoyancy_frequency`
  std::string origin{};     ///< the digest of the first state, if that came from a file
  double time_offset = 0;   ///< the time less steps times dt, after a branch has changed dt

  double dx() const { return length / static_cast<double>(nx); }
  double dz() const { return height / static_cast<double>(nz); }
  double dt() const { return cfl * std::min(dx(), dz()) / nominal_signal; }

  /// The names in fields() that a branch may change.
  static std::vector<std::string> physics() {
    return {"updraft", "inflow",    "viscosity", "hyperviscosity", "damping_rate",
            "cfl",     "precision", "walls",     "faces"};
  }

  GridAxis x_axis() const { return {nx, Boundary::periodic, sweep_reach, false, length, "x"}; }
  GridAxis z_axis() const { return {nz, Boundary::closed, sweep_reach, false, height, "z"}; }

  /// Throws if even one block would be thinner than a sweep reaches.
  void require_room_for_a_sweep() const;

  double bytes_a_cell() const { return variables * (single_precision ? 4 : 8); }
  Bump updraft_shape() const { return {updraft, length / 8, 1000, 500, 500}; }
  double inflow_theta() const { return theta - 2; }

  /// The cells on each side of a face that its flux depends on.
  int reach() const { return faces == FaceOrder::sixth ? wide_reach : stage_reach; }

  /// A step has six faces and updates of 80 operations for each cell, where a multiply-add counts
  /// as two. Sixth-order faces take 32 more.
  double flops_a_cell_step() const { return 6 * (faces == FaceOrder::sixth ? 112 : 80); }

  /// Each setting under the name of its flag. Stored files know their problem by these, so a
  /// setting that older files lack is left out while it has its default.
  Fields fields() const;

  /// The same as `name=value` lines with every digit, and with the origin and the time offset.
  std::string identity() const;

  /// Says how a stored identity differs from this problem's, or returns an empty string.
  std::string difference_from(const std::string& stored) const;
};

/// The names of the standard cases, the default first.
const std::vector<std::string>& case_names();

/// A standard case, with its bubbles in the middle of a domain of this length.
Problem standard_case(const std::string& name, double length = 20000);

}  // namespace squall::weather
