#pragma once

// The closure of Smagorinsky and Lilly, as docs/storm-scheme.md writes it.

#include <storm/problem/turbulence.hpp>
#include <storm/reference/microphysics.hpp>
#include <storm/reference/transport.hpp>

namespace squall::storm::reference {

template <class Real> struct Turbulence {
  Domain<Real> d;
  Diagnosed<Real> x;  ///< of the first state of the step
  Closure<Real> closure;
  Values<Real> K;  ///< rho Km

  /// Daa lies at the centre of p, and any other Dab on the edge before it along both axes.
  KOKKOS_FUNCTION Real D(int a, int b, Point p) const {
    if (a == b) return 2 * gradient(d, x.wind[a], a, p.moved(a, 1));
    if (is_wall(d, a, p) || is_wall(d, b, p)) return 0;
    return gradient(d, x.wind[a], b, p) + gradient(d, x.wind[b], a, p);
  }

  /// At the centre, a shear counts with its mean square on the four edges.
  KOKKOS_FUNCTION Real S2(Point p) const {
    Real sum = 0;
    for (int a = 0; a < axes; ++a) {
      for (int b = 0; b < axes; ++b) {
        const auto square = [&](Point at) { return D(a, b, at) * D(a, b, at); };
        const auto of_two = [&](Point at) { return on_face(square, a, at.moved(a, 1)); };
        sum += a == b ? square(p) : on_face(of_two, b, p.moved(b, 1));
      }
    }
    return sum / 2;
  }

  /// The vertical derivative at the centre, which is one-sided beside the floor and the lid.
  template <class F> KOKKOS_FUNCTION Real d_dz(const F& f, Point p) const {
    const Point below = p.moved(along_z, p.level() > 0 ? -1 : 0);
    const Point above = p.moved(along_z, p.level() + 1 < d.nz ? 1 : 0);
    return (f(above) - f(below)) /
           (static_cast<Real>(above.level() - below.level()) * d.spacing[along_z]);
  }

  KOKKOS_FUNCTION Real N2_in_clear_air(Point p) const {
    const auto theta_rho = [&](Point at) { return x.theta(at) * x.a(at); };
    return Real{gravity} / theta_rho(p) * d_dz(theta_rho, p);
  }

  /// That of Durran and Klemp (1982).
  KOKKOS_FUNCTION Real N2_in_cloud(const State<Real>& now, Point p) const {
    const auto theta = [&](Point at) {
      return x.theta(at) / (1 + Real{rv_over_rd} * x.q[vapour](at));
    };
    const auto T = [&](Point at) {
      return temperature_of(pressure_at(d, now, at), x.density(at), now.Q[vapour](at));
    };
    const auto s = [&](Point at) { return saturation(T(at), pressure_at(d, now, at)); };
    const auto qt = [&](Point at) { return 1 / x.a(at) - 1; };
    const Real A =
        (1 + Real{lv / rd} * s(p) / T(p)) / (1 + Real{lv * lv / (cp * rv)} * s(p) / (T(p) * T(p)));
    return Real{gravity} *
           (A * (d_dz(theta, p) / theta(p) + Real{lv / cp} / T(p) * d_dz(s, p)) - d_dz(qt, p));
  }

  template <Microphysics Scheme> KOKKOS_FUNCTION Real Km(const State<Real>& now, Point p) const {
    Real qc = 0;
    for (int kind = 0; kind < d.species; ++kind) qc += Scheme::is_cloud(kind) ? x.q[kind](p) : 0;
    const Real N2 = qc > Real{thinnest_cloud} ? N2_in_cloud(now, p) : N2_in_clear_air(p);
    const Real excess = S2(p) - Real{inverse_prandtl} * N2 - closure.rounding;
    return lesser(closure.length_squared * Kokkos::sqrt(greater(excess, 0)), closure.largest);
  }

  /// The tendency of the momentum along a, on the face before p.
  KOKKOS_FUNCTION Real of_momentum(int a, Point p) const {
    const auto stress = [&](int b, Point at) -> Real {
      if (a == b) return K(at.moved(a, -1)) * D(a, a, at.moved(a, -1));
      if (is_wall(d, b, at)) return 0;
      return on_face([&](Point beside) { return on_face(K, a, beside); }, b, at) * D(a, b, at);
    };
    return is_wall(d, a, p) ? 0 : divergence(d, stress, p);
  }

  /// The tendency of rho f.
  KOKKOS_FUNCTION Real of_scalar(const Values<Real>& f, Point p) const {
    const auto flux = [&](int axis, Point face) -> Real {
      if (is_wall(d, axis, face)) return 0;
      return Real{inverse_prandtl} * on_face(K, axis, face) * gradient(d, f, axis, face);
    };
    return divergence(d, flux, p);
  }
};

}  // namespace squall::storm::reference
