#pragma once

// The diagnosis, the advection, the slow terms and the water, as docs/storm-scheme.md writes them.

#include <storm/problem/thermodynamics.hpp>
#include <storm/reference/values.hpp>

namespace squall::storm::reference {

template <class Real>
KOKKOS_FUNCTION void diagnose_cell(const Domain<Real>& d, const State<Real>& s,
                                   const Diagnosed<Real>& out, Point p) {
  const RestingAir<Real> air = d.background(p);
  const Real density = air.rho + s.rho(p);
  const Real Theta = air.Theta + s.Theta(p);
  const Real pressure = air.pressure * static_cast<Real>(pressure_excess(s.Theta(p) / air.Theta));
  out.density(p) = density;
  out.theta(p) = Theta / density;
  Real moist_per_dry = 1;
  Real water_departure = -air.Qv;
  for (int kind = 0; kind < d.species; ++kind) {
    out.q[kind](p) = s.Q[kind](p) / density;
    moist_per_dry += out.q[kind](p);
    water_departure += s.Q[kind](p);
  }
  out.a(p) = 1 / moist_per_dry;
  out.b(p) = water_departure;
  out.C(p) = Real{cp_over_cv} * (air.pressure + pressure) / Theta;
  out.P(p) = pressure - out.C(p) * s.Theta(p);
}

/// Whether the face before p is the floor or the lid.
template <class Real> KOKKOS_FUNCTION bool is_wall(const Domain<Real>& d, int axis, Point p) {
  return axis == along_z && (p.level() == 0 || p.level() == d.nz);
}

template <class Real>
KOKKOS_FUNCTION Real wind_at(const Domain<Real>& d, const State<Real>& s, const Diagnosed<Real>& x,
                             int axis, Point p) {
  return is_wall(d, axis, p) ? 0 : s.V[axis](p) / on_face(x.density, axis, p);
}

/// How many points of f lie on the nearer side of the face before p. Three are enough.
template <class Real>
KOKKOS_FUNCTION Index room_at(const Domain<Real>& d, const Values<Real>& f, int axis, Point p) {
  const Index points = f.faces == along_z ? d.nz + 1 : d.nz;
  return axis == along_z ? Kokkos::min(p.level(), points - p.level()) : 3;
}

/// The flux of f with the mass flux m, of fifth order where it has the room.
template <class Real>
KOKKOS_FUNCTION Real advective_flux(Real m, const Values<Real>& f, int axis, Point p, Index room) {
  const auto s = [&](int n) { return f(p.moved(axis, n - 1)) + f(p.moved(axis, -n)); };
  const auto d = [&](int n) { return f(p.moved(axis, n - 1)) - f(p.moved(axis, -n)); };
  if (room == 1) return m * s(1) / 2;
  if (room == 2) return (m * (7 * s(1) - s(2)) - Kokkos::abs(m) * (3 * d(1) - d(2))) / 12;
  return (m * (37 * s(1) - 8 * s(2) + s(3)) - Kokkos::abs(m) * (10 * d(1) - 5 * d(2) + d(3))) / 60;
}

/// -rho nu times the gradient of the departure of f from `usual(layer)`.
template <class Real, class Usual>
KOKKOS_FUNCTION Real viscous_flux(const Domain<Real>& d, const Diagnosed<Real>& x,
                                  const Values<Real>& f, const Usual& usual, int axis, Point p) {
  const auto departure = [&](Point at) {
    return f.faces == along_z ? f(at) : f(at) - usual(d.background(at));
  };
  const auto beside_f = [&](Point at) {
    return f.faces == at_centres ? x.density(at) : on_face(x.density, f.faces, at);
  };
  const Real density = axis == f.faces ? x.density(p.moved(axis, -1)) : on_face(beside_f, axis, p);
  return -density * d.viscosity * gradient(d, departure, axis, p);
}

/// All that carries f through the face before p, with the mass fluxes V.
template <class Real, class Usual>
KOKKOS_FUNCTION Real flux_of(const Domain<Real>& d, const Diagnosed<Real>& x,
                             const Values<Real> (&V)[axes], const Values<Real>& f,
                             const Usual& usual, int axis, Point p) {
  const Index room = room_at(d, f, axis, p);
  if (room == 0) return 0;
  const Real m = f.faces == at_centres ? V[axis](p) : on_face(V[axis], f.faces, p);
  return advective_flux(m, f, axis, p, room) +
         (d.viscosity > 0 ? viscous_flux(d, x, f, usual, axis, p) : 0);
}

/// The second-order flux of theta_m, with which the sound steps move Theta.
template <class Real>
KOKKOS_FUNCTION Real plain_heat_flux(const Domain<Real>& d, const Diagnosed<Real>& x, Real m,
                                     int axis, Point p) {
  return is_wall(d, axis, p) ? 0 : m * on_face(x.theta, axis, p);
}

template <class Real>
KOKKOS_FUNCTION Real slow_term_of_heat(const Domain<Real>& d, const State<Real>& s,
                                       const Diagnosed<Real>& x, Point p) {
  const auto usual = [](const RestingAir<Real>& air) { return air.Theta / air.rho; };
  const auto flux = [&](int axis, Point face) {
    return plain_heat_flux(d, x, s.V[axis](face), axis, face) -
           flux_of(d, x, s.V, x.theta, usual, axis, face);
  };
  return divergence(d, flux, p);
}

template <class Real>
KOKKOS_FUNCTION Real slow_term_of_momentum(const Domain<Real>& d, const State<Real>& s,
                                           const Diagnosed<Real>& x, int component, Point p) {
  if (is_wall(d, component, p)) return 0;
  const auto usual = [&](const RestingAir<Real>& air) { return air.V[component] / air.rho; };
  const auto flux = [&](int axis, Point face) {
    return flux_of(d, x, s.V, x.wind[component], usual, axis, face);
  };
  const Real weight = component == along_z
                          ? on_face(x.a, along_z, p) * Real{gravity} * on_face(x.b, along_z, p)
                          : 0;
  return -divergence(d, flux, p) - weight;
}

/// The background's wind times the divergence of the mass flux, on the face before p.
template <class Real>
KOKKOS_FUNCTION Real momentum_of_outflow(const Domain<Real>& d, const State<Real>& s, int axis,
                                         Point p) {
  const auto mass = [&](int across, Point face) { return s.V[across](face); };
  const auto outflow = [&](Point at) { return divergence(d, mass, at); };
  return d.background(p).wind[axis] * on_face(outflow, axis, p);
}

/// The background's wind times the density that `s` has gained since it was diagnosed.
template <class Real>
KOKKOS_FUNCTION Real momentum_of_gain(const Domain<Real>& d, const State<Real>& s,
                                      const Diagnosed<Real>& x, int axis, Point p) {
  const auto gain = [&](Point at) { return d.background(at).rho + s.rho(at) - x.density(at); };
  return d.background(p).wind[axis] * on_face(gain, axis, p);
}

/// Moves one species of water with the mean mass fluxes F of a stage's sound steps.
template <class Real> struct Water {
  Domain<Real> d;
  Diagnosed<Real> x;
  Values<Real> F[axes];
  Values<Real> start;  ///< Q at the beginning of the step
  int kind;
  Real length;

  KOKKOS_FUNCTION Real flux(int axis, Point face) const {
    const auto usual = [&](const RestingAir<Real>& air) {
      return kind == vapour ? air.Qv / air.rho : 0;
    };
    return flux_of(d, x, F, x.q[kind], usual, axis, face);
  }

  /// The ratio of what a cell holds to what would leave it, or 1 if that is less.
  KOKKOS_FUNCTION Real ratio(Point p) const {
    Real leaving = 0;
    for (int axis = 0; axis < axes; ++axis) {
      const Real outward =
          Kokkos::max(flux(axis, p.moved(axis, 1)), Real{0}) - Kokkos::min(flux(axis, p), Real{0});
      leaving += length * outward / d.spacing[axis];
    }
    return leaving > start(p) ? start(p) / leaving : 1;
  }

  KOKKOS_FUNCTION Real moved(Point p) const {
    return start(p) -
           length * divergence(d, [&](int axis, Point face) { return flux(axis, face); }, p);
  }

  /// The same, with each flux scaled by the ratio of the cell that it leaves.
  KOKKOS_FUNCTION Real moved(Point p, const Values<Real>& ratios) const {
    const auto scaled = [&](int axis, Point face) {
      const Real f = flux(axis, face);
      return f == 0 ? 0 : f * ratios(f > 0 ? face.moved(axis, -1) : face);
    };
    const Real left = start(p) - length * divergence(d, scaled, p);
    return left < negligible_in<Real> ? 0 : left;
  }
};

}  // namespace squall::storm::reference
