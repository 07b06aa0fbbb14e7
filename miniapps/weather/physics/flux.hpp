#pragma once

// The flux and the update of docs/scheme.md, as `staged` and `tuned` compute them. Read
// reference/scheme.hpp first. This form differs in three ways, for speed and for equal bits on
// every machine: fluxes are 12 times too large, the pressure is a polynomial, and each multiply-add
// is written out, so that every compiler and processor rounds in the same places.

#include <weather/physics/cell.hpp>
#include <weather/physics/pressure.hpp>

namespace squall::weather {

/// The four cells around a face, in the order a, b | c, d along the sweep.
template <class Real> struct Stencil {
  Cell<Real> a, b, c, d;
};

/// The background at a face and, for diffusion, in the cells on either side.
template <class Real> struct Face {
  Level<Real> at, before, after;
};

/// u, w and the departure of theta, in the places of their conserved forms.
template <class Real>
KOKKOS_FORCEINLINE_FUNCTION Cell<Real> primitive(const Cell<Real>& q, const Level<Real>& level) {
  const Real volume = 1 / (q[rho] + level.rho);
  const Real theta = Kokkos::fma(-level.rho_theta / level.rho, q[rho], q[rho_theta]);
  return {{q[rho], q[rho_u] * volume, q[rho_w] * volume, theta * volume}};
}

/// face_scale times the flux through a face. Nothing is carried or diffused through a wall.
template <Axis A, bool Viscous, class Real, class Pressure>
KOKKOS_FORCEINLINE_FUNCTION Cell<Real> face_flux(const Stencil<Real>& q, const Face<Real>& face,
                                                 const Stage<Real>& stage,
                                                 Pressure&& pressure_excess, bool wall = false) {
  using Kokkos::fma;
  constexpr int normal = A == Axis::x ? rho_u : rho_w;
  Cell<Real> value;
  Cell<Real> third_difference;
  SQUALL_UNROLL
  for (int v = 0; v < variables; ++v) {
    value[v] = fma(Real(7), q.b[v] + q.c[v], -(q.a[v] + q.d[v]));
    third_difference[v] = fma(Real(3), q.b[v] - q.c[v], q.d[v] - q.a[v]);
  }
  if (wall) value[normal] = third_difference[rho] = 0;

  const Real density = value[rho] + Real(face_scale) * face.at.rho;
  // A GPU divides zero by anything on a slow path, and still air is all zeros.
  const Real speed = value[normal] * (1 / density);
  const Real excess = pressure_excess(value[rho_theta] * face.at.per_scaled_rho_theta);
  Cell<Real> flux{{value[normal], speed * value[rho_u], speed * value[rho_w],
                   speed * (value[rho_theta] + Real(face_scale) * face.at.rho_theta)}};
  SQUALL_UNROLL
  for (int v = 0; v < variables; ++v) flux[v] = fma(stage.damping, third_difference[v], flux[v]);
  flux[normal] = fma(face.at.scaled_pressure, excess, flux[normal]);

  if (Viscous && !wall) {
    const Cell<Real> before = primitive(q.b, face.before);
    const Cell<Real> after = primitive(q.c, face.after);
    SQUALL_UNROLL
    for (int v = rho_u; v < variables; ++v)
      flux[v] = fma(stage.diffusion * density, before[v] - after[v], flux[v]);
  }
  return flux;
}

/// `start` advanced by one stage, given the fluxes on both sides and the stage's own density.
template <Axis A, class Real>
KOKKOS_FORCEINLINE_FUNCTION Cell<Real> updated(Cell<Real> start, const Cell<Real>& flux_before,
                                               const Cell<Real>& flux_after, Real density,
                                               const Stage<Real>& stage) {
  SQUALL_UNROLL
  for (int v = 0; v < variables; ++v)
    start[v] = Kokkos::fma(stage.per_length, flux_before[v] - flux_after[v], start[v]);
  if constexpr (A == Axis::z)
    start[rho_w] = Kokkos::fma(stage.h * Real(-gravity), density, start[rho_w]);
  return start;
}

}  // namespace squall::weather
