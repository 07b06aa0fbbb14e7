#pragma once

// The grid, the settings and the background of the reference solver.

#include <weather/problem/problem.hpp>
#include <weather/reference/scheme.hpp>

#include <squall/array/array_f.hpp>
#include <squall/comm/decomposition.hpp>
#include <squall/launch/launch.hpp>

namespace squall::weather::reference {

/// All of it is in a form that a kernel can copy. Face n lies just before cell n.
struct Grid {
  int nz;
  int i_first, i_last;  // this rank's columns
  int k_first, k_last;  // and rows
  int ghosts;           // on each side: 2, or 3 with sixth-order faces
  bool linear_walls;
  double Lx, Lz, dx, dz;
  double beta_0, R, nu;           // the hyperviscosity, the damping rate and the viscosity
  double A;                       // of the updraft
  double U, theta_in;             // of the inflow
  Array_F<Background*> air;       // at the centres of the rows, ghost rows too
  Array_F<Background*> face_air;  // at the faces 0 to nz between rows

  Bounds<2> cells() const { return Bounds<2>({k_first, k_last}, {i_first, i_last}); }
  Bounds<2> faces(Axis axis) const {
    return axis == Axis::x ? Bounds<2>({k_first, k_last}, {i_first, i_last + 1})
                           : Bounds<2>({k_first, k_last + 1}, {i_first, i_last});
  }
  double spacing(Axis axis) const { return axis == Axis::x ? dx : dz; }
};

/// Climbs through the layers of a sounding, up to the height z.
inline Background sounding_background(const Sounding& sounding, double z) {
  double exner = Kokkos::pow(100 * sounding.millibars() / p0, Rd / cp);
  double height = 0;
  double theta = sounding.levels()[0].theta;
  for (const Sounding::Level& level : sounding.levels()) {
    const double top = std::min(level.z, z);
    if (top <= height) continue;
    const double theta_top = theta + (level.theta - theta) * (top - height) / (level.z - height);
    exner -= exner_fall(top - height, theta, theta_top);
    height = top;
    theta = theta_top;
  }
  return background_of(theta, exner - exner_fall(z - height, theta, theta));  // beyond the ends
}

/// The background at the heights (k + offset) dz, for k from `first` to `last`.
inline Array_F<Background*> tabulate(const Problem& p, Index first, Index last, double offset) {
  const Array_F<Background*, Kokkos::HostSpace> table("squall::weather::air", {first, last});
  for (Index k = first; k <= last; ++k) {
    const double z = (static_cast<double>(k) + offset) * p.dz();
    table(k) = p.sounding.empty() ? background(z, p.theta, p.buoyancy_frequency)
                                  : sounding_background(p.sounding, z);
  }
  return table.createDeviceCopy();
}

inline Grid make_grid(const Problem& p, const Subdomain& block) {
  return {.nz = static_cast<int>(p.nz),
          .i_first = static_cast<int>(block.x.own.first),
          .i_last = static_cast<int>(block.x.own.end() - 1),
          .k_first = static_cast<int>(block.z.own.first),
          .k_last = static_cast<int>(block.z.own.end() - 1),
          .ghosts = p.reach(),
          .linear_walls = p.walls == WallKind::linear,
          .Lx = p.length,
          .Lz = p.height,
          .dx = p.dx(),
          .dz = p.dz(),
          .beta_0 = p.hyperviscosity,
          .R = p.damping_rate,
          .nu = p.viscosity,
          .A = p.updraft,
          .U = p.inflow,
          .theta_in = p.theta - 2,
          .air = tabulate(p, -p.reach(), p.nz - 1 + p.reach(), 0.5),
          .face_air = tabulate(p, 0, p.nz, 0)};
}

}  // namespace squall::weather::reference
