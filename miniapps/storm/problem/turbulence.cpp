#include <storm/problem/turbulence.hpp>

#include <squall/math/portable.hpp>

#include <limits>

namespace squall::storm {

template <class Real> Closure<Real> closure_of(const Problem& problem) {
  constexpr double smagorinsky = 0.178;
  double volume = 1;
  double sides = 0;
  double sharpness = 0;
  for (int axis = 0; axis < axes; ++axis) {
    if (!problem.spans(axis)) continue;
    volume *= problem.spacing(axis);
    sides += 1;
    sharpness += problem.per_spacing(axis) * problem.per_spacing(axis);
  }
  const double last_bits = 8 * double{std::numeric_limits<Real>::epsilon()};
  return {static_cast<Real>(smagorinsky * smagorinsky * portable::pow(volume, 2 / sides)),
          static_cast<Real>(1 / (4 * inverse_prandtl * problem.dt * sharpness)),
          static_cast<Real>(inverse_prandtl * gravity * last_bits * problem.per_spacing(along_z))};
}

template Closure<double> closure_of(const Problem&);
template Closure<float> closure_of(const Problem&);

}  // namespace squall::storm
