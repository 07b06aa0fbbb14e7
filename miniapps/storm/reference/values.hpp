#pragma once

// The fields of the reference kernels, and the points at which they are read.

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

struct Values : Field<3> {
  using Field<3>::Field;

  KOKKOS_FUNCTION double& operator()(Point p) const {
    return Field<3>::operator()(p.index[along_z], p.index[along_y], p.index[along_x]);
  }
};

/// A field for each species of water.
using WaterValues = Kokkos::Array<Values, most_species>;

/// The unknowns. rho and Theta are departures from the background.
struct State {
  Values rho;
  Values Theta;
  Values V[axes];  ///< (W, V, U)
  WaterValues Q;
};

/// What a stage derives from the result of the stage before.
struct Diagnosed {
  Values density;     ///< the whole of it
  Values wind[axes];  ///< (w, v, u)
  Values theta;       ///< theta_m
  WaterValues q;
  Values a;
  Values b;
  Values P;  ///< The pressure departure is P + C Theta.
  Values C;
};

/// The slow terms.
struct Tendencies {
  Values V[axes];
  Values Theta;
};

/// The grid, and the problem's constants.
struct Domain {
  double spacing[axes];  ///< infinite along an axis that has one cell
  Index nz;
  int species;  ///< how many there are
  double viscosity;
  const Layer* background;
};

/// The mean of a function in the two cells on either side of the face before p.
template <class F> KOKKOS_FUNCTION double on_face(const F& f, int axis, Point p) {
  return (f(p.moved(axis, -1)) + f(p)) / 2;
}

/// Its derivative across that face.
template <class F> KOKKOS_FUNCTION double gradient(const Domain& d, const F& f, int axis, Point p) {
  return (f(p) - f(p.moved(axis, -1))) / d.spacing[axis];
}

/// The divergence at p of `flux(axis, point)`, which passes through the face before a point.
template <class F> KOKKOS_FUNCTION double divergence(const Domain& d, const F& flux, Point p) {
  double sum = 0;
  for (int axis = 0; axis < axes; ++axis)
    sum += (flux(axis, p.moved(axis, 1)) - flux(axis, p)) / d.spacing[axis];
  return sum;
}

}  // namespace squall::storm::reference
