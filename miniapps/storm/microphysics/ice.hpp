#pragma once

// The six-class scheme WSM6 of Hong and Lim (2006). docs/storm-ice.md has the equations.

#include <storm/microphysics/ice/budgets.hpp>
#include <storm/microphysics/kessler.hpp>

namespace squall::storm {

struct Ice {
  static constexpr const char* name = "ice";
  static constexpr int species_count = ice::classes;

  static std::array<Species, species_count> species() {
    const auto warm = Kessler::species();
    return {{warm[vapour],
             warm[cloud],
             warm[rain],
             {"qi", "cloud ice mixing ratio", "cloud_ice_mixing_ratio", "ice_kg"},
             {"qs", "snow mixing ratio", "", "snow_kg"},
             {"qg", "graupel mixing ratio", "", "graupel_kg"}}};
  }

  KOKKOS_FORCEINLINE_FUNCTION static constexpr bool falls(int kind) { return kind >= rain; }
  KOKKOS_FORCEINLINE_FUNCTION static constexpr bool is_cloud(int kind) {
    return kind == cloud || kind == ice::cloud_ice;
  }

  template <class Real>
  KOKKOS_FORCEINLINE_FUNCTION static ice::Water<Real> fall_speeds(
      const FallingWater<Real, species_count>& water) {
    const ice::Population<Real> all = population_of(water);
    return {0, 0, all.r.speed(), all.i.speed(), all.common_speed(), all.common_speed()};
  }

  template <class Real>
  KOKKOS_FORCEINLINE_FUNCTION static Real saturation(Real temperature, Real pressure) {
    return ice::saturation_over(temperature < Real{ice::triple_point}, temperature, pressure);
  }

  template <class Real>
  KOKKOS_FORCEINLINE_FUNCTION static MoistAir<Real, species_count> converted(
      MoistAir<Real, species_count> air, Real dt) {
    const Real T = air.theta * air.exner;
    ice::Cell<Real> cell{T, air.q, air.rho, air.pressure, dt};
    melt_and_freeze(cell);
    ice::Budgets<Real> budgets(cell);
    budgets.limit(cell.q);
    budgets.apply(cell);
    ice::condense(cell);
    SQUALL_UNROLL
    for (int x = cloud; x < species_count; ++x) {
      const Real trace = cell.q[x] > Real{ice::trace_of_cloud} ? 0 : cell.q[x];
      air.q[x] = cell.q[x] - trace;
      cell.q[vapour] += trace;
    }
    air.q[vapour] = cell.q[vapour];
    air.theta += (cell.T - T) / air.exner;
    return air;
  }

  /// Snow and graupel count as dry, even while they melt.
  KOKKOS_FUNCTION static double reflectivity(const FallingWater<double, species_count>& water) {
    const ice::Population<double> all = population_of(water);
    const double Z = echo_of(all.r) + echo_of(all.s) + echo_of(all.g);
    return 10 * portable::log(1e18 * Z) / Kokkos::numbers::ln10;
  }

private:
  template <class Real>
  KOKKOS_FORCEINLINE_FUNCTION static ice::Population<Real> population_of(
      const FallingWater<Real, species_count>& water) {
    ice::Water<Real> q;
    const Real per_rho = 1 / water.rho;
    SQUALL_UNROLL
    for (int x = 0; x < species_count; ++x) q[x] = water.Q[x] * per_rho;
    return {q, water.rho, Real{ice::freezing_point} - water.temperature};
  }

  template <class Real>
  KOKKOS_FORCEINLINE_FUNCTION static void melt_and_freeze(ice::Cell<Real>& cell) {
    const ice::Air<Real> air(cell.T, cell.p, cell.rho);
    // Snow melts only in warm air, where its intercept is that of the freezing point.
    const ice::Population<Real> before(cell.q, cell.rho, Real{0});
    ice::melt(cell, ice::snow, Real{ice::pi / 2} * before.s.surface(air));
    ice::melt(cell, ice::graupel, before.g.surface(air));
    const Real supercooling = Real{ice::freezing_point} - cell.T;
    const Real rate = ice::freezing_rate(cell, supercooling);
    ice::melt_cloud_ice(cell, supercooling);
    ice::freeze_cloud(cell, supercooling, rate);
    ice::freeze_rain(cell, before.r, rate);
  }

  /// In m^3.
  template <int x> KOKKOS_FUNCTION static double echo_of(const ice::Particles<double, x>& some) {
    constexpr double packing = ice::kind_of(x).density / 900;
    constexpr double brightness = x == rain ? 1 : 0.176 / 0.93 * packing * packing;
    const double square = some.size * some.size;
    return some.is_present() ? 720 * brightness * some.third_moment() * square * square : 1e-22;
  }
};

}  // namespace squall::storm
