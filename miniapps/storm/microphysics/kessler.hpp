#pragma once

// Kessler's warm rain. docs/storm-scheme.md has the equations.

#include <storm/microphysics/scheme.hpp>

namespace squall::storm {

struct Kessler {
  static constexpr const char* name = "kessler";
  static constexpr int species_count = 3;

  /// CF has no standard name for the mixing ratio of rain.
  static std::array<Species, species_count> species() {
    return {{{"qv", "vapour mixing ratio", "humidity_mixing_ratio"},
             {"qc", "cloud water mixing ratio", "cloud_liquid_water_mixing_ratio"},
             {"qr", "rain water mixing ratio", ""}}};
  }

  KOKKOS_FORCEINLINE_FUNCTION static constexpr bool falls(int kind) { return kind == rain; }
  KOKKOS_FORCEINLINE_FUNCTION static constexpr bool is_cloud(int kind) { return kind == cloud; }

  template <class Real, int N>
  KOKKOS_FORCEINLINE_FUNCTION static Kokkos::Array<Real, N> fall_speeds(
      const FallingWater<Real, N>& water) {
    const Real Qr = greater(water.Q[rain], negligible_in<Real>);
    Kokkos::Array<Real, N> speeds{};
    speeds[rain] = Real{36.34} * pow_of(Real{0.001} * Qr, Real{0.1364}) *
                   Kokkos::sqrt(water.rho_at_ground / water.rho);
    return speeds;
  }

  template <class Real>
  KOKKOS_FORCEINLINE_FUNCTION static Real saturation(Real temperature, Real pressure) {
    return storm::saturation(temperature, pressure);
  }

  template <class Real, int N>
  KOKKOS_FORCEINLINE_FUNCTION static MoistAir<Real, N> converted(MoistAir<Real, N> air, Real dt,
                                                                 Condensation constants = {}) {
    using Kokkos::fma;
    constexpr Real zero = 0;
    Real& qv = air.q[vapour];
    Real& qc = air.q[cloud];
    Real& qr = air.q[rain];
    const Real made = rain_from_cloud(qc, qr, dt);
    qc -= made;
    qr += made;

    const Real T = air.theta * air.exner;
    const Real qs = saturation(T, air.pressure);
    const double warming = lv / constants.heat_capacity;
    const Real squared = (T - 36) * (T - 36);
    const Real G =
        (qv - qs) * squared / fma(qs, static_cast<Real>(constants.slope * warming), squared);
    const Real E = lesser(lesser(evaporation(air, qs, dt), greater(-G - qc, zero)), qr);
    const Real K = greater(G, -qc);
    qv += E - K;
    qc += K;
    qr -= E;
    air.theta = fma(static_cast<Real>(warming), (K - E) / air.exner, air.theta);
    return air;
  }

  /// For the drops of Marshall and Palmer, Z = 3.63e9 Qr^1.75 in mm^6 / m^3.
  template <int N>
  KOKKOS_FUNCTION static double reflectivity(const FallingWater<double, N>& water) {
    constexpr double clear_air = -30;
    if (!(water.Q[rain] > negligible)) return clear_air;
    return greater(95.6 + 17.5 * portable::log(water.Q[rain]) / Kokkos::numbers::ln10, clear_air);
  }

private:
  /// By autoconversion and accretion.
  template <class Real>
  KOKKOS_FORCEINLINE_FUNCTION static Real rain_from_cloud(Real qc, Real qr, Real dt) {
    using Kokkos::fma, Kokkos::sqrt;
    const Real root = sqrt(qr > Real{negligible} ? qr : 0);
    const Real fourth_root = sqrt(root);
    const Real collecting = fma(Real{2.2} * dt, root * fourth_root * sqrt(fourth_root), Real{1});
    const Real kept = fma(Real{-0.001} * dt, greater(qc - Real{0.001}, Real{0}), qc) / collecting;
    return lesser(qc, qc - kept);
  }

  /// The most that the rain can lose to air whose saturation mixing ratio is `qs`.
  template <class Real, int N>
  KOKKOS_FORCEINLINE_FUNCTION static Real evaporation(const MoistAir<Real, N>& air, Real qs,
                                                      Real dt) {
    using Kokkos::fma;
    const Real log_X = log_of(greater(Real{0.001} * air.rho * air.q[rain], Real{negligible}));
    const Real ventilated =
        fma(Real{124.9}, exp_of(Real{0.2046} * log_X), Real{1.6}) * exp_of(Real{0.525} * log_X);
    return dt * ventilated * greater(qs - air.q[vapour], Real{0}) * air.pressure /
           (Real{0.001} * air.rho * fma(Real{5.4e5} * qs, air.pressure, Real{2.55e8}));
  }
};

}  // namespace squall::storm
