#pragma once

// Kessler's scheme, as docs/storm-scheme.md writes it.

#include <storm/microphysics/kessler.hpp>
#include <storm/reference/microphysics.hpp>

namespace squall::storm::reference {

/// x^y, for an amount of water x.
template <class Real> KOKKOS_FUNCTION Real power(Real x, double y) {
  return x > Real{negligible} ? pow_of(x, static_cast<Real>(y)) : 0;
}

template <> struct Plain<Kessler> : Kessler {
  template <class Real>
  KOKKOS_FUNCTION static Kokkos::Array<Real, 3> fall_speeds(const FallingWater<Real, 3>& water) {
    return {0, 0,
            Real{36.34} * power(Real{0.001} * water.Q[rain], 0.1364) *
                Kokkos::sqrt(water.rho_at_ground / water.rho)};
  }

  template <class Real>
  KOKKOS_FUNCTION static MoistAir<Real, 3> converted(const MoistAir<Real, 3>& before, Real dt,
                                                     Condensation constants = {}) {
    constexpr Real milli{0.001};
    constexpr Real L{lv};
    const auto c = static_cast<Real>(constants.heat_capacity);
    const auto slope = static_cast<Real>(constants.slope);
    auto [theta, q, density, exner, p] = before;
    Real qv = q[vapour];
    Real qc = q[cloud];
    Real qr = q[rain];
    const Real made = lesser(qc, qc - (qc - milli * dt * greater(qc - milli, 0)) /
                                          (1 + Real{2.2} * dt * power(qr, 0.875)));
    qc -= made;
    qr += made;

    const Real T = theta * exner;
    const Real X = milli * density * qr;
    const Real qs = saturation(T, p);
    const Real G = (qv - qs) / (1 + qs * slope * L / (c * (T - 36) * (T - 36)));
    const Real most = dt * (Real{1.6} + Real{124.9} * power(X, 0.2046)) * power(X, 0.525) *
                      greater(qs - qv, 0) /
                      (milli * density * qs * (Real{5.4e5} + Real{2.55e8} / (p * qs)));
    const Real E = lesser(lesser(most, greater(-G - qc, 0)), qr);
    const Real K = greater(G, -qc);
    qv += E - K;
    qc += K;
    qr -= E;
    theta += L * (K - E) / (c * exner);
    return {theta, {qv, qc, qr}, density, exner, p};
  }
};

}  // namespace squall::storm::reference
