#pragma once

// The constants of the closure of Smagorinsky and Lilly. docs/storm-scheme.md has its equations.

#include <storm/problem/problem.hpp>

namespace squall::storm {

/// Kh / Km, by which heat and water mix faster than momentum.
inline constexpr double inverse_prandtl = 3;
/// Air that has a greater mixing ratio of cloud counts as saturated.
inline constexpr double thinnest_cloud = 1e-6;

/// Km = length_squared sqrt(S^2 - 3 N^2 - rounding), from 0 to `largest`.
template <class Real> struct Closure {
  Real length_squared;
  Real largest;   ///< with which a cell gives away at most half of what it holds in a step
  Real rounding;  ///< It keeps the last bits of neutral air from counting as an instability.
};

template <class Real> Closure<Real> closure_of(const Problem& problem);

}  // namespace squall::storm
