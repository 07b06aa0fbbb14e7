#pragma once

// The fields of the reference kernels, and the points at which they are read. Real is the type of a
// value, which is double or float.

#include <storm/solver/stepper.hpp>

#include <squall/grid/field.hpp>

namespace squall::storm::reference {

/// A cell of the whole grid. For a field on faces, it stands for the face before that cell.
struct Point {
  Index index[axes];

  KOKKOS_FUNCTION Index level() const { return index[along_z]; }

  /// The point that is n cells further along an axis.
  KOKKOS_FUNCTION Point moved(int axis, int n) const {
    Point other = *this;
    other.index[axis] += n;
    return other;
  }
};

template <class Real> struct Values : Field<3, Real> {
  using Field<3, Real>::Field;

  KOKKOS_FUNCTION Real& operator()(Point p) const {
    return Field<3, Real>::operator()(p.index[along_z], p.index[along_y], p.index[along_x]);
  }
};

/// A field for each species of water.
template <class Real> using WaterValues = Kokkos::Array<Values<Real>, most_species>;

/// The unknowns. rho and Theta are departures from the background.
template <class Real> struct State {
  Values<Real> rho;
  Values<Real> Theta;
  Values<Real> V[axes];  ///< (W, V, U)
  WaterValues<Real> Q;
};

/// What a stage derives from the result of the stage before.
template <class Real> struct Diagnosed {
  Values<Real> density;     ///< the whole of it
  Values<Real> wind[axes];  ///< (w, v, u)
  Values<Real> theta;       ///< theta_m
  WaterValues<Real> q;
  Values<Real> a;
  Values<Real> b;
  Values<Real> P;  ///< The pressure departure is P + C Theta.
  Values<Real> C;
};

/// The slow terms.
template <class Real> struct Tendencies {
  Values<Real> V[axes];
  Values<Real> Theta;
};

/// The background in one layer, rounded as the state is.
template <class Real> struct RestingAir {
  Real rho;
  Real Theta;
  Real pressure;
  Real Qv;
  Real V[axes];  ///< its momenta
  Real wind[axes];
  Real damping;
};

/// The grid, and the problem's constants.
template <class Real> struct Domain {
  Real spacing[axes];  ///< infinite along an axis that has one cell
  Index nz;
  int species;  ///< how many there are
  Real viscosity;
  const Layer* layers;

  KOKKOS_FUNCTION RestingAir<Real> background(Point p) const {
    const Layer& air = layers[p.level()];
    const auto real = [](double value) { return static_cast<Real>(value); };
    return {real(air.rho),
            real(air.Theta),
            real(air.pressure),
            real(air.rho * air.qv),
            {0, real(air.rho * air.v), real(air.rho * air.u)},
            {0, real(air.v), real(air.u)},
            real(air.damping)};
  }
};

/// The mean of a function in the two cells on either side of the face before p.
template <class F> KOKKOS_FUNCTION auto on_face(const F& f, int axis, Point p) {
  return (f(p.moved(axis, -1)) + f(p)) / 2;
}

/// Its derivative across that face.
template <class Real, class F>
KOKKOS_FUNCTION Real gradient(const Domain<Real>& d, const F& f, int axis, Point p) {
  return (f(p) - f(p.moved(axis, -1))) / d.spacing[axis];
}

/// The divergence at p of `flux(axis, point)`, which passes through the face before a point.
template <class Real, class F>
KOKKOS_FUNCTION Real divergence(const Domain<Real>& d, const F& flux, Point p) {
  Real sum = 0;
  for (int axis = 0; axis < axes; ++axis)
    sum += (flux(axis, p.moved(axis, 1)) - flux(axis, p)) / d.spacing[axis];
  return sum;
}

}  // namespace squall::storm::reference
