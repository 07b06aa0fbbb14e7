#pragma once

// The equations of docs/scheme.md, in the same order and with the same names, in SI units.
// stepper.cpp applies them to every cell. They share no code with the faster variants, so that each
// can check the other.

#include <Kokkos_Core.hpp>

#include <cstdint>

namespace squall::weather::reference {

inline constexpr double g = 9.8;    // m/s^2
inline constexpr double cp = 1004;  // J/(kg K)
inline constexpr double Rd = 287;   // J/(kg K)
inline constexpr double p0 = 1e5;   // Pa
inline constexpr double gamma = cp / (cp - Rd);

enum class Axis : std::uint8_t { x, z };

/// A state q, a flux F or a tendency T has one number for each of these. Density and rho theta are
/// departures from the background.
enum Variable : std::uint8_t { rho, rho_u, rho_w, rho_theta };
using Vector = Kokkos::Array<double, 4>;

/// The background at one height: air at rest, in hydrostatic balance.
struct Background {
  double rho_h;    // kg/m^3
  double theta_h;  // K
  double p_h;      // Pa
};

inline Background background_of(double theta_h, double exner) {
  const double p_h = p0 * Kokkos::pow(exner, cp / Rd);
  return {p_h / (Rd * theta_h * exner), theta_h, p_h};
}

/// `theta_0` is the potential temperature at the ground, and `N` the buoyancy frequency.
inline Background background(double z, double theta_0, double N) {
  const double theta_h = theta_0 * Kokkos::exp(N * N * z / g);
  const double exner =
      N > 0 ? 1 - g * g / (cp * N * N) * (1 / theta_0 - 1 / theta_h) : 1 - g * z / (cp * theta_0);
  return background_of(theta_h, exner);
}

/// By how much the Exner function falls over a layer of a sounding, in which theta is linear.
inline double exner_fall(double depth, double theta_below, double theta_above) {
  const double rise = theta_above - theta_below;
  return g / cp * depth * (rise == 0 ? 1 / theta_below : Kokkos::log1p(rise / theta_below) / rise);
}

/// What the cells along the axis say of the face in their middle.
struct Face {
  Vector v;  // the value there
  Vector D;  // the difference that the damping acts on
};

KOKKOS_INLINE_FUNCTION Face fourth_order(Vector a, Vector b, Vector c, Vector d) {
  Face face{};
  for (int n = 0; n < 4; ++n) {
    face.v[n] = 7.0 / 12 * (b[n] + c[n]) - 1.0 / 12 * (a[n] + d[n]);
    face.D[n] = d[n] - a[n] + 3 * (b[n] - c[n]);
  }
  return face;
}

/// `aa` is the cell before a, and `dd` the one after d.
KOKKOS_INLINE_FUNCTION Face sixth_order(Vector aa, Vector a, Vector b, Vector c, Vector d,
                                        Vector dd) {
  Face face{};
  for (int n = 0; n < 4; ++n) {
    face.v[n] = (37 * (b[n] + c[n]) - 8 * (a[n] + d[n]) + (aa[n] + dd[n])) / 60;
    face.D[n] = (aa[n] - dd[n] + 5 * (d[n] - a[n]) + 10 * (b[n] - c[n])) / 4;
  }
  return face;
}

/// The flux through a face. `delta` is the spacing of the cells, `h` the length of the stage, and
/// `beta` the share of the shortest wave that the stage removes.
template <Axis axis>
KOKKOS_INLINE_FUNCTION Vector flux(Face face, Background air, bool is_wall, double delta, double h,
                                   double beta) {
  constexpr Variable normal = axis == Axis::x ? rho_u : rho_w;
  auto [v, D] = face;
  if (is_wall) v[rho_w] = D[rho] = 0;

  const double rho_theta_h = air.rho_h * air.theta_h;
  const double u_n = v[normal] / (air.rho_h + v[rho]);
  const double p_prime = air.p_h * (Kokkos::pow(1 + v[rho_theta] / rho_theta_h, double{gamma}) - 1);

  Vector F{v[normal], u_n * v[rho_u], u_n * v[rho_w], u_n * (rho_theta_h + v[rho_theta])};
  F[normal] += p_prime;
  for (int n = 0; n < 4; ++n) F[n] += beta * delta / (16 * h) * D[n];
  return F;
}

/// u, w and the departure of theta in a cell, each in the place of the variable that carries it.
KOKKOS_INLINE_FUNCTION Vector phi(Vector q, Background air) {
  const double density = air.rho_h + q[rho];
  return {0, q[rho_u] / density, q[rho_w] / density,
          (q[rho_theta] - air.theta_h * q[rho]) / density};
}

/// F plus the flux of a viscosity `nu`, between cells b and c whose backgrounds are given.
KOKKOS_INLINE_FUNCTION Vector add_diffusion(Vector F, Vector a, Vector b, Vector c, Vector d,
                                            Background air, Background air_b, Background air_c,
                                            double delta, double nu) {
  const double density = air.rho_h + 7.0 / 12 * (b[rho] + c[rho]) - 1.0 / 12 * (a[rho] + d[rho]);
  const Vector phi_b = phi(b, air_b);
  const Vector phi_c = phi(c, air_c);
  for (int n = 0; n < 4; ++n) F[n] -= nu * density / delta * (phi_c[n] - phi_b[n]);
  return F;
}

/// The rate of change of a cell q, from the fluxes on its two sides, gravity, and a source S.
template <Axis axis>
KOKKOS_INLINE_FUNCTION Vector tendency(Vector q, Vector F_before, Vector F_after, double delta,
                                       double S) {
  Vector T{};
  for (int n = 0; n < 4; ++n) T[n] = -1 / delta * (F_after[n] - F_before[n]);
  if (axis == Axis::z) T[rho_w] -= g * q[rho];
  T[rho_w] += S;
  return T;
}

/// One stage of length h, from the state q at the start of the sweep.
KOKKOS_INLINE_FUNCTION Vector update(Vector q, Vector T, double h) {
  for (int n = 0; n < 4; ++n) q[n] += h * T[n];
  return q;
}

/// A ghost cell beyond the floor or the lid, from the nearest cell q inside.
KOKKOS_INLINE_FUNCTION Vector wall(Vector q, Background air, Background air_ghost) {
  return {q[rho], q[rho_u] * air_ghost.rho_h / air.rho_h, 0, q[rho_theta]};
}

/// The same to second order, for the ghost that is n cells from `near`, the cell at the wall. `far`
/// is the next cell in, and `mirror` the one that is as far inside the wall as the ghost is
/// outside.
KOKKOS_INLINE_FUNCTION Vector linear_wall(Vector near, Vector far, Vector mirror, int n,
                                          Background air_near, Background air_far,
                                          Background air_ghost) {
  const double u_near = near[rho_u] / air_near.rho_h;
  const double u_far = far[rho_u] / air_far.rho_h;
  return {near[rho] + n * (near[rho] - far[rho]), (u_near + n * (u_near - u_far)) * air_ghost.rho_h,
          -mirror[rho_w], near[rho_theta] + n * (near[rho_theta] - far[rho_theta])};
}

/// A ghost cell left of x = 0, once a jet of speed U and potential temperature theta_in fills it.
KOKKOS_INLINE_FUNCTION Vector inflow(Vector q, Background air, double U, double theta_in) {
  const double density = air.rho_h + q[rho];
  return {q[rho], density * U, q[rho_w], density * theta_in - air.rho_h * air.theta_h};
}

/// The source S of gravity waves at (x, z), for a peak acceleration A in a domain of length Lx.
KOKKOS_INLINE_FUNCTION double updraft(double x, double z, Background air, double A, double Lx) {
  const double r = Kokkos::hypot(x - Lx / 8, z - 1000) / 500;
  if (r >= 1) return 0;
  const double cosine = Kokkos::cos(Kokkos::numbers::pi / 2 * r);
  return A * air.rho_h * cosine * cosine;
}

}  // namespace squall::weather::reference
