#pragma once

// The flux and the update of docs/scheme.md, as `staged` and `tuned` compute them. Read
// reference/scheme.hpp first. This form differs in three ways, for speed and for equal bits on
// every machine: fluxes are 12 times too large, the pressure is a polynomial, and each multiply-add
// is written out, so that every compiler and processor rounds in the same places.

#include <weather/physics/cell.hpp>
#include <weather/physics/pressure.hpp>

namespace squall::weather {

// Calls leave out the namespace, so that they also find the fma of a CPU's vectors.
using Kokkos::fma;

/// The cells around a face, in their order along the sweep. The face is in the middle.
template <class Real, int Reach = stage_reach> struct Stencil {
  Cell<Real> cells[2 * Reach];

  /// The n-th cell from the face, counting from 1.
  KOKKOS_FORCEINLINE_FUNCTION const Cell<Real>& before(int n) const { return cells[Reach - n]; }
  KOKKOS_FORCEINLINE_FUNCTION const Cell<Real>& after(int n) const { return cells[Reach + n - 1]; }

  /// face_scale times the value of variable v at the face, from `Depth` cells on each side.
  template <int Depth = Reach> KOKKOS_FORCEINLINE_FUNCTION Real value(int v) const {
    const Real first = before(1)[v] + after(1)[v];
    const Real second = before(2)[v] + after(2)[v];
    if constexpr (Depth == stage_reach) {
      return fma(Real(7), first, -second);
    } else {
      const Real third = before(3)[v] + after(3)[v];
      return fma(Real(7.4), first, fma(Real(-1.6), second, Real(0.2) * third));
    }
  }

  /// The difference D of variable v, which the damping acts on.
  KOKKOS_FORCEINLINE_FUNCTION Real difference(int v) const {
    const Real first = before(1)[v] - after(1)[v];
    const Real second = after(2)[v] - before(2)[v];
    if constexpr (Reach == stage_reach) {
      return fma(Real(3), first, second);
    } else {
      const Real third = before(3)[v] - after(3)[v];
      return fma(Real(2.5), first, fma(Real(1.25), second, Real(0.25) * third));
    }
  }
};

/// The background at a face and, for diffusion, in the cells on either side.
template <class Real> struct Face {
  Level<Real> at, before, after;
};

/// u, w and the departure of theta, in the places of their conserved forms.
template <class Real>
KOKKOS_FORCEINLINE_FUNCTION Cell<Real> primitive(const Cell<Real>& q, const Level<Real>& level) {
  const Real volume = branchless::reciprocal(q[rho] + level.rho);
  const Real theta = fma(-level.rho_theta / level.rho, q[rho], q[rho_theta]);
  return {{q[rho], q[rho_u] * volume, q[rho_w] * volume, theta * volume}};
}

/// The relative departure of rho theta at a face, on which the pressure depends.
template <class Real, int Reach>
KOKKOS_FORCEINLINE_FUNCTION Real departure(const Stencil<Real, Reach>& q, const Face<Real>& face) {
  return q.value(rho_theta) * face.at.per_scaled_rho_theta;
}

/// face_scale times the flux through a face. Nothing is carried or diffused through a wall.
template <Axis A, bool Viscous, class Real, int Reach, class Pressure>
KOKKOS_FORCEINLINE_FUNCTION Cell<Real> face_flux(const Stencil<Real, Reach>& q,
                                                 const Face<Real>& face, const Stage<Real>& stage,
                                                 Pressure&& pressure_excess, bool wall = false) {
  constexpr int normal = A == Axis::x ? rho_u : rho_w;
  Cell<Real> value;
  Cell<Real> difference;
  SQUALL_UNROLL
  for (int v = 0; v < variables; ++v) {
    value[v] = q.value(v);
    difference[v] = q.difference(v);
  }
  if (wall) value[normal] = difference[rho] = 0;

  const Real density = value[rho] + face.at.scaled_rho;
  // A GPU divides zero by anything on a slow path, and still air is all zeros.
  const Real speed = value[normal] * branchless::reciprocal(density);
  const Real excess = pressure_excess(departure(q, face));
  Cell<Real> flux{{value[normal], speed * value[rho_u], speed * value[rho_w],
                   speed * (value[rho_theta] + face.at.scaled_rho_theta)}};
  SQUALL_UNROLL
  for (int v = 0; v < variables; ++v) flux[v] = fma(stage.damping, difference[v], flux[v]);
  flux[normal] = fma(face.at.scaled_pressure, excess, flux[normal]);

  if (Viscous && !wall) {
    const Cell<Real> before = primitive(q.before(1), face.before);
    const Cell<Real> after = primitive(q.after(1), face.after);
    const Real mass = q.template value<stage_reach>(rho) + face.at.scaled_rho;
    SQUALL_UNROLL
    for (int v = rho_u; v < variables; ++v)
      flux[v] = fma(stage.diffusion * mass, before[v] - after[v], flux[v]);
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
    start[v] = fma(stage.per_length, flux_before[v] - flux_after[v], start[v]);
  if constexpr (A == Axis::z) start[rho_w] = fma(stage.h * Real(-gravity), density, start[rho_w]);
  return start;
}

}  // namespace squall::weather
