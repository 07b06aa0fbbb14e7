#pragma once

// Kessler's scheme, as docs/storm-scheme.md writes it.

#include <storm/microphysics/kessler.hpp>
#include <storm/reference/microphysics.hpp>

namespace squall::storm::reference {

/// x^y, for an amount of water x.
KOKKOS_INLINE_FUNCTION double power(double x, double y) {
  return x > negligible ? portable::pow(x, y) : 0;
}

template <> struct Plain<Kessler> : Kessler {
  KOKKOS_FUNCTION static Kokkos::Array<double, 3> fall_speeds(
      const FallingWater<double, 3>& water) {
    return {0, 0,
            36.34 * power(0.001 * water.Q[rain], 0.1364) *
                Kokkos::sqrt(water.rho_at_ground / water.rho)};
  }

  KOKKOS_FUNCTION static MoistAir<double, 3> converted(const MoistAir<double, 3>& before, double dt,
                                                       Condensation constants = {}) {
    using Kokkos::max, Kokkos::min;
    auto [theta, q, density, exner, p] = before;
    double qv = q[vapour];
    double qc = q[cloud];
    double qr = q[rain];
    const double made =
        min(qc, qc - (qc - 0.001 * dt * max(qc - 0.001, 0.0)) / (1 + 2.2 * dt * power(qr, 0.875)));
    qc -= made;
    qr += made;

    const double T = theta * exner;
    const double X = 0.001 * density * qr;
    const double qs = saturation(T, p);
    const double G = (qv - qs) / (1 + qs * constants.slope * lv /
                                          (constants.heat_capacity * (T - 36) * (T - 36)));
    const double most = dt * (1.6 + 124.9 * power(X, 0.2046)) * power(X, 0.525) *
                        max(qs - qv, 0.0) / (0.001 * density * qs * (5.4e5 + 2.55e8 / (p * qs)));
    const double E = min(min(most, max(-G - qc, 0.0)), qr);
    const double K = max(G, -qc);
    qv += E - K;
    qc += K;
    qr -= E;
    theta += lv * (K - E) / (constants.heat_capacity * exner);
    return {theta, {qv, qc, qr}, density, exner, p};
  }
};

}  // namespace squall::storm::reference
