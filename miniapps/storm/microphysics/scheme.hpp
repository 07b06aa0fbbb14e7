#pragma once

// What the solver needs of a scheme of microphysics. The scheme is written for one cell, and the
// variants of the kernels take it through the grid.

#include <storm/problem/problem.hpp>

#include <squall/runtime/traits.hpp>

#include <concepts>

namespace squall::storm {

/// The air of one cell, with a mixing ratio for each of the N species.
template <class Real, int N> struct MoistAir {
  Real theta;
  Kokkos::Array<Real, N> q;
  Real rho;
  Real exner;
  Real pressure;
};

/// The water of one cell in kg/m^3, and the air through which it falls.
template <class Real, int N> struct FallingWater {
  Kokkos::Array<Real, N> Q;  ///< It is 0 for a species that does not fall.
  Real rho;
  Real rho_at_ground;
};

/// A scheme's functions are templates on the type of a value, and can be called in a kernel.
template <class S>
concept Microphysics = requires(const MoistAir<double, S::species_count>& air,
                                const FallingWater<double, S::species_count>& water, double value) {
  { S::name } -> std::convertible_to<const char*>;
  // Its species, of which the first three are vapour, cloud water and rain.
  { S::species() } -> std::same_as<std::array<Species, S::species_count>>;
  { S::falls(rain) } -> std::same_as<bool>;
  // In m/s, for each species. It is called only if one that falls is more than negligible.
  { S::fall_speeds(water) } -> std::same_as<Kokkos::Array<double, S::species_count>>;
  // The mixing ratio, at a temperature and a pressure, up to which clear air stays as it is.
  { S::saturation(value, value) } -> std::same_as<double>;
  // The air after a time step. A CPU takes a vector of cells at once if this has no branch.
  { S::converted(air, value) } -> std::same_as<MoistAir<double, S::species_count>>;
  // In dBZ, or minus infinity.
  { S::reflectivity(water) } -> std::same_as<double>;
} && S::species_count <= most_species;

// Unlike Kokkos::min and max, these become one vector instruction.
template <class Real> KOKKOS_FORCEINLINE_FUNCTION Real lesser(Real a, Real b) {
  return a < b ? a : b;
}
template <class Real> KOKKOS_FORCEINLINE_FUNCTION Real greater(Real a, Real b) {
  return a > b ? a : b;
}

}  // namespace squall::storm
