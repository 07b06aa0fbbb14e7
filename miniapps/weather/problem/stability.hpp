#pragma once

// The signals that a time step can carry, by von Neumann's analysis of one sweep.

#include <weather/problem/problem.hpp>

namespace squall::weather {

/// Speeds of sound plus wind along each axis, in m/s.
struct Signals {
  double x = 0;
  double z = 0;

  bool are_within(const Signals& limits) const { return x <= limits.x && z <= limits.z; }
  Signals times(double factor) const { return {x * factor, z * factor}; }
  void raise_to(const Signals& other) { *this = {std::max(x, other.x), std::max(z, other.z)}; }
};

/// The fastest signals for which no wave grows. They are 0 if the damping alone makes one grow.
Signals stable_signals(const Problem& problem);

/// The largest `cfl` of two digits, and no larger than the problem's own, that carries these
/// signals. It is 0 if there is none. It has the same bits on every machine.
double cfl_for(Problem problem, const Signals& signals);

}  // namespace squall::weather
