#pragma once

// The small types in which the fast variants hold cells, the background and a stage.

#include <weather/problem/problem.hpp>

#include <squall/runtime/traits.hpp>

namespace squall::weather {

enum class Axis : std::uint8_t { x, z };

/// One number for each Variable: a state, a flux or a tendency.
template <class Real> struct Cell {
  Real values[variables];

  KOKKOS_FORCEINLINE_FUNCTION Real& operator[](int v) { return values[v]; }
  KOKKOS_FORCEINLINE_FUNCTION const Real& operator[](int v) const { return values[v]; }
};

/// The half-open range of cell numbers [begin, end).
struct Range {
  int begin = 0;
  int end = 0;

  KOKKOS_FUNCTION int size() const { return end - begin; }
  KOKKOS_FUNCTION Range shifted(int by) const { return {begin + by, end + by}; }
  KOKKOS_FUNCTION bool holds(int n) const { return n >= begin && n < end; }
  KOKKOS_FUNCTION bool meets(Range other, int shift = 0) const {
    return begin < end && other.begin + shift < end && other.end + shift > begin;
  }
};

/// Values at a face are (7 (b + c) - (a + d)) / 12. Fluxes are kept 12 times too large, which saves
/// a multiplication for each variable, and Stage::per_length takes the factor out again.
inline constexpr double face_scale = 12;

/// The background at one height.
template <class Real> struct alignas(alignof(Real) > 16 ? alignof(Real) : 16) Level {
  Real scaled_rho;  ///< face_scale * rho, and so on
  Real scaled_rho_theta;
  Real per_scaled_rho_theta;  ///< 1 / scaled_rho_theta
  Real scaled_pressure;
  Real rho;
  Real rho_theta;
};

/// The constants of one Runge-Kutta stage along one axis.
template <class Real> struct Stage {
  Real h;           ///< its length in time
  Real per_length;  ///< h / (face_scale * spacing)
  Real damping;     ///< face_scale * beta * spacing / (16 h)
  Real diffusion;   ///< viscosity / spacing
};

}  // namespace squall::weather
