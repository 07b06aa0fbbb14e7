#pragma once

#include <squall/particles/particles.hpp>

namespace squall {

/// For move_particles(): carries a particle with a flow by Heun's method, which is of second order.
/// A Velocity is a function of a Position, such as a StaggeredVelocity. Its ghosts must reach as
/// far as a step takes a particle. One that a broken flow would take to infinity stays where it is.
template <class Velocity> struct Heun {
  Velocity before;  ///< at the start of the step
  Velocity after;   ///< at its end
  double dt;

  /// The position of particle n after the step.
  KOKKOS_FORCEINLINE_FUNCTION Position operator()(const Particles& particles, Index n) const {
    const Position x = particles.position(n);
    const Position first = before(x);
    Position moved;
    SQUALL_UNROLL
    for (int d = 0; d < Grid::most_dimensions; ++d) moved[d] = Kokkos::fma(dt, first[d], x[d]);
    const Position second = after(moved);
    SQUALL_UNROLL
    for (int d = 0; d < Grid::most_dimensions; ++d)
      moved[d] = Kokkos::fma(dt / 2, first[d] + second[d], x[d]);
    const bool is_finite = Kokkos::abs(moved[0] + moved[1] + moved[2]) < HUGE_VAL;
    SQUALL_UNROLL
    for (int d = 0; d < Grid::most_dimensions; ++d) moved[d] = is_finite ? moved[d] : x[d];
    return moved;
  }
};

}  // namespace squall
