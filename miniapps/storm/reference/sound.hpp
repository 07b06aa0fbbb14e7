#pragma once

// One sound step, as docs/storm-scheme.md writes it.

#include <storm/reference/transport.hpp>

namespace squall::storm::reference {

/// One equation of a column's system: below W[k-1] + here W[k] + above W[k+1] = right.
template <class Real> struct Equation {
  Real below;
  Real here;
  Real above;
  Real right;
};

template <class Real> struct Sound {
  static constexpr Real g{gravity};
  static constexpr Real of_new{new_weight};
  static constexpr Real of_old{old_weight};

  Domain<Real> d;
  Diagnosed<Real> x;
  Tendencies<Real> R;
  State<Real> s;           ///< It is advanced in place.
  Values<Real> p_d;        ///< the damped pressure
  Values<Real> F[axes];    ///< the mean of the mass fluxes so far
  Values<Real> known_rho;  ///< rho and Theta after the step, without the part that the new W brings
  Values<Real> known_Theta;
  Values<Real> ratio;  ///< These two are for the elimination.
  Values<Real> new_W;
  Real h;
  Real share;  ///< of this step in the stage

  KOKKOS_FUNCTION Real pressure(Point p, Real Theta) const { return x.P(p) + x.C(p) * Theta; }

  /// Advances U or V.
  KOKKOS_FUNCTION void push(int axis, Point p) const {
    s.V[axis](p) += h * (R.V[axis](p) - on_face(x.a, axis, p) * gradient(d, p_d, axis, p));
    F[axis](p) += share * s.V[axis](p);
  }

  /// Moves rho and Theta with the new U and V, and with the old W's part of the vertical flux.
  KOKKOS_FUNCTION void compress(Point p) const {
    const auto mass = [&](int axis, Point face) {
      return (axis == along_z ? Real{of_old} : 1) * s.V[axis](face);
    };
    const auto heat = [&](int axis, Point face) {
      return plain_heat_flux(d, x, mass(axis, face), axis, face);
    };
    known_rho(p) = s.rho(p) - h * divergence(d, mass, p);
    known_Theta(p) = s.Theta(p) + h * (R.Theta(p) - divergence(d, heat, p));
  }

  /// That for the new W on the face below p.
  KOKKOS_FUNCTION Equation<Real> equation(Point p) const {
    const Point under = p.moved(along_z, -1);
    const auto mean_pressure = [&](Point at) {
      return pressure(at, of_new * known_Theta(at) + of_old * s.Theta(at));
    };
    const auto mean_rho = [&](Point at) { return of_new * known_rho(at) + of_old * s.rho(at); };
    const auto theta = [&](Point face) { return plain_heat_flux(d, x, Real{1}, along_z, face); };
    const Real a = on_face(x.a, along_z, p);
    const Real e = of_new * h / d.spacing[along_z];
    const Real A = a * e * e;
    const Real B = a * e * of_new * h * g / 2;
    const Real force =
        a * (gradient(d, mean_pressure, along_z, p) + g * on_face(mean_rho, along_z, p));
    return {.below = B - A * x.C(under) * theta(under),
            .here = 1 + h * d.background(p).damping + A * (x.C(under) + x.C(p)) * theta(p),
            .above = -B - A * x.C(p) * theta(p.moved(along_z, 1)),
            .right = s.V[along_z](p) + h * (R.V[along_z](p) - force)};
  }

  /// The Thomas algorithm. new_W and ratio stay 0 on the floor and the lid.
  KOKKOS_FUNCTION void solve_column(Index j, Index i) const {
    for (Index k = 1; k < d.nz; ++k) {
      const Point p{{k, j, i}};
      const Equation<Real> row = equation(p);
      const Real pivot = row.here - row.below * ratio(p.moved(along_z, -1));
      ratio(p) = row.above / pivot;
      new_W(p) = (row.right - row.below * new_W(p.moved(along_z, -1))) / pivot;
    }
    for (Index k = d.nz - 1; k > 0; --k) {
      const Point p{{k, j, i}};
      new_W(p) -= ratio(p) * new_W(p.moved(along_z, 1));
    }
  }

  /// Adds what the new W brings.
  KOKKOS_FUNCTION void finish(Point p) const {
    const auto mass = [&](int axis, Point face) {
      return axis == along_z ? of_new * new_W(face) : 0;
    };
    const auto heat = [&](int axis, Point face) {
      return plain_heat_flux(d, x, mass(axis, face), axis, face);
    };
    const Real before = pressure(p, s.Theta(p));
    s.rho(p) = known_rho(p) - h * divergence(d, mass, p);
    s.Theta(p) = known_Theta(p) - h * divergence(d, heat, p);
    const Real after = pressure(p, s.Theta(p));
    p_d(p) = after + Real{sound_damping} * (after - before);
    F[along_z](p) += share * (of_new * new_W(p) + of_old * s.V[along_z](p));
    s.V[along_z](p) = new_W(p);
  }
};

}  // namespace squall::storm::reference
