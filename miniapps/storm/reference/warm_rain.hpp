#pragma once

// Kessler's scheme, as docs/storm-scheme.md writes it.

#include <storm/problem/thermodynamics.hpp>
#include <storm/reference/values.hpp>

namespace squall::storm::reference {

/// x^y, for an amount of water x.
KOKKOS_INLINE_FUNCTION double power(double x, double y) {
  return x > negligible ? portable::pow(x, y) : 0;
}

/// Lets the rain of one column fall for the time h. Returns what reaches the ground, in kg/m^2.
KOKKOS_INLINE_FUNCTION double fall(const Domain& d, const State& s, Index j, Index i, double h) {
  double arriving = 0;
  for (Index k = d.nz - 1; k >= 0; --k) {
    const Point p{{k, j, i}};
    double& Qr = s.Q[rain](p);
    const double speed = 36.34 * power(0.001 * Qr, 0.1364) *
                         Kokkos::sqrt(d.background[0].rho / (d.background[k].rho + s.rho(p)));
    const double leaving = Qr * Kokkos::min(speed * h / d.spacing[along_z], 1.0);
    Qr = Qr - leaving + arriving;
    arriving = leaving;
  }
  return arriving * d.spacing[along_z];
}

KOKKOS_INLINE_FUNCTION Parcel converted(Parcel air, double dt, Condensation constants = {}) {
  using Kokkos::max, Kokkos::min;
  auto& [theta, qv, qc, qr, density, exner, p] = air;
  const double made =
      min(qc, qc - (qc - 0.001 * dt * max(qc - 0.001, 0.0)) / (1 + 2.2 * dt * power(qr, 0.875)));
  qc -= made;
  qr += made;

  const double T = theta * exner;
  const double X = 0.001 * density * qr;
  const double qs = saturation(T, p);
  const double G =
      (qv - qs) / (1 + qs * constants.slope * lv / (constants.heat_capacity * (T - 36) * (T - 36)));
  const double most = dt * (1.6 + 124.9 * power(X, 0.2046)) * power(X, 0.525) * max(qs - qv, 0.0) /
                      (0.001 * density * qs * (5.4e5 + 2.55e8 / (p * qs)));
  const double E = min(min(most, max(-G - qc, 0.0)), qr);
  const double K = max(G, -qc);
  qv += E - K;
  qc += K;
  qr -= E;
  theta += lv * (K - E) / (constants.heat_capacity * exner);
  return air;
}

KOKKOS_INLINE_FUNCTION void convert(const Domain& d, const State& s, Point p, double dt) {
  const Layer& air = d.background[p.level()];
  const double density = air.rho + s.rho(p);
  const double Theta = air.Theta + s.Theta(p);
  const double pressure = air.pressure * (1 + pressure_excess(s.Theta(p) / air.Theta));
  const double qv = s.Q[vapour](p) / density;
  const Parcel before{Theta / (density * (1 + rv_over_rd * qv)),
                      qv,
                      s.Q[cloud](p) / density,
                      s.Q[rain](p) / density,
                      density,
                      pressure / (rd * Theta),
                      pressure};
  const bool is_clear =
      before.qc == 0 && before.qr == 0 && qv <= saturation(before.theta * before.exner, pressure);
  if (is_clear) return;  // Rebuilding Theta would round it.
  const Parcel after = converted(before, dt);
  s.Theta(p) = density * after.theta * (1 + rv_over_rd * after.qv) - air.Theta;
  s.Q[vapour](p) = density * after.qv;
  s.Q[cloud](p) = density * after.qc;
  s.Q[rain](p) = density * after.qr;
}

}  // namespace squall::storm::reference
