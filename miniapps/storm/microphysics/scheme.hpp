#pragma once

// What the solver needs of a scheme of microphysics. The scheme is written for one cell, and the
// variants of the kernels take it through the grid.

#include <storm/problem/thermodynamics.hpp>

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
  Real temperature;
};

/// A scheme's functions are templates on the type of a value, and can be called in a kernel. A CPU
/// takes a vector of cells at once through those that have no branch.
template <class S>
concept Microphysics = requires(const MoistAir<double, S::species_count>& air,
                                const FallingWater<double, S::species_count>& water, double value) {
  { S::name } -> std::convertible_to<const char*>;
  // Its species, of which the first three are vapour, cloud water and rain.
  { S::species() } -> std::same_as<std::array<Species, S::species_count>>;
  { S::falls(rain) } -> std::same_as<bool>;
  // Whether it is cloud, in which the turbulence takes the air to be saturated.
  { S::is_cloud(rain) } -> std::same_as<bool>;
  // In m/s. That of a species of which there is next to none is ignored.
  { S::fall_speeds(water) } -> std::same_as<Kokkos::Array<double, S::species_count>>;
  // The mixing ratio, at a temperature and a pressure, up to which clear air stays as it is.
  { S::saturation(value, value) } -> std::same_as<double>;
  // The air after a time step.
  { S::converted(air, value) } -> std::same_as<MoistAir<double, S::species_count>>;
  // In dBZ.
  { S::reflectivity(water) } -> std::same_as<double>;
} && S::species_count <= most_species;

/// Calls `work(kind)` for each species that falls.
template <Microphysics Scheme, class Work>
KOKKOS_FORCEINLINE_FUNCTION void each_that_falls(const Work& work) {
  SQUALL_UNROLL
  for (int kind = 0; kind < Scheme::species_count; ++kind) {
    if (Scheme::falls(kind)) work(kind);
  }
}

}  // namespace squall::storm
