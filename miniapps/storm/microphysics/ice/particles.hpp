#pragma once

// The sizes, speeds and surfaces of the ice scheme's particles.

#include <storm/microphysics/ice/air.hpp>

namespace squall::storm::ice {

/// The constants of rain, snow or graupel, whose particles fall at alpha D^beta.
struct Kind {
  double density;
  double alpha;
  double root_of_alpha;
  double beta;
  double slope_of_trace;
  // These are the scheme's own values of Gamma(3 + beta), Gamma(4 + beta) and Gamma((5 + beta) /
  // 2).
  double gamma3 = 4.690786833364;
  double gamma4 = 17.81732890583;
  double gamma5 = 1.826586951979;
  // The factors of the surface in still air, and of what the fall adds to that.
  double still = 2 * pi * 0.78;
  double ventilated = 2 * pi * 0.31;
};

KOKKOS_FORCEINLINE_FUNCTION constexpr Kind kind_of(int x) {
  if (x == rain) return {1000, 841.9, 29.015513092137454, 0.8, 8e4};
  if (x == graupel) return {500, 330, 18.16590212458495, 0.8, 6e4};
  return {100,      11.72,          3.423448553724738, 0.41,
          1e5,      3.011563822311, 10.26541906019,    1.550293480975,
          4 * 0.65, 4 * 0.44};
}

/// Rain, snow or graupel, with n exp(-D / size) particles for each volume and diameter. Powers of
/// the size are taken together with n, so that no product leaves the range of a float.
template <class Real, int x> struct Particles {
  Real q;
  Real n;
  Real size;           ///< 1 / lambda
  Real root_of_swift;  ///< size^(beta / 2)
  Real swift;          ///< f alpha size^beta

  KOKKOS_FORCEINLINE_FUNCTION Particles(Real mixing_ratio, Real rho, Real supercooling)
      : q(mixing_ratio), n(intercept(supercooling)) {
    constexpr Kind kind = kind_of(x);
    constexpr Real per_density{1 / (pi * kind.density)}, size_of_trace{1 / kind.slope_of_trace};
    constexpr auto alpha = static_cast<Real>(kind.alpha);
    constexpr Real half_of_beta{kind.beta / 2};
    const Real fourth_power = rho * greater(q, Real{trace_of_precipitation}) * per_density / n;
    const Real of_many = Kokkos::sqrt(Kokkos::sqrt(fourth_power));
    size = is_present() ? of_many : size_of_trace;
    root_of_swift = pow_of(size, half_of_beta);
    swift = thinness_of(rho) * alpha * (root_of_swift * root_of_swift);
  }

  KOKKOS_FORCEINLINE_FUNCTION bool is_present() const { return q > Real{trace_of_precipitation}; }
  /// Its mixing ratio, or 0 for a trace.
  KOKKOS_FORCEINLINE_FUNCTION Real present() const { return is_present() ? q : 0; }
  /// n size^3
  KOKKOS_FORCEINLINE_FUNCTION Real third_moment() const { return n * size * size * size; }
  /// n size^4 times the density of a particle
  KOKKOS_FORCEINLINE_FUNCTION Real weight() const {
    constexpr Real density{kind_of(x).density};
    return third_moment() * size * density;
  }

  KOKKOS_FORCEINLINE_FUNCTION Real speed() const {
    constexpr Real factor{kind_of(x).gamma4 / 6};
    return q > 0 ? factor * swift : 0;
  }

  /// F, through which it exchanges heat and vapour with the air.
  KOKKOS_FORCEINLINE_FUNCTION Real surface(const Air<Real>& air) const {
    constexpr Kind kind = kind_of(x);
    constexpr Real factor{kind.ventilated * kind.gamma5 * kind.root_of_alpha};
    constexpr auto still = static_cast<Real>(kind.still);
    return n * size * size *
           Kokkos::fma(factor * air.ventilation, Kokkos::sqrt(size) * root_of_swift, still);
  }

private:
  KOKKOS_FORCEINLINE_FUNCTION static Real intercept(Real supercooling) {
    if constexpr (x == snow)
      return within(Real{2e6} * exp_of(Real{0.12} * supercooling), Real{2e6}, Real{1e11});
    return x == rain ? Real{8e6} : Real{4e6};
  }
};

/// Cloud ice, whose crystals have one size.
template <class Real> struct Crystals {
  Real q;
  Real number;
  Real diameter;

  KOKKOS_FORCEINLINE_FUNCTION Crystals(Real mixing_ratio, Real rho) : q(mixing_ratio) {
    const Real root = Kokkos::sqrt(rho * q);
    number = within(Real{5.38e7} * root * Kokkos::sqrt(root), Real{1e3}, Real{1e6});
    diameter = lesser(Real{11.9} * root / Kokkos::sqrt(number), Real{5e-4});
  }

  KOKKOS_FORCEINLINE_FUNCTION Real present() const { return q > Real{trace_of_cloud} ? q : 0; }
  KOKKOS_FORCEINLINE_FUNCTION Real surface() const { return 4 * diameter * number; }
  KOKKOS_FORCEINLINE_FUNCTION Real speed() const {
    const Real of_some = Real{1.49e4} * pow_of(greater(diameter, Real{1e-25}), Real{1.31});
    return q > 0 ? of_some : 0;
  }
};

/// All the particles of one cell.
template <class Real> struct Population {
  Particles<Real, rain> r;
  Particles<Real, snow> s;
  Particles<Real, graupel> g;
  Crystals<Real> i;

  KOKKOS_FORCEINLINE_FUNCTION Population(const Water<Real>& q, Real rho, Real supercooling)
      : r(q[rain], rho, supercooling),
        s(q[snow], rho, supercooling),
        g(q[graupel], rho, supercooling),
        i(q[cloud_ice], rho) {}

  /// The mean by mass of a value for snow and one for graupel.
  KOKKOS_FORCEINLINE_FUNCTION Real mean_of(Real of_snow, Real of_graupel) const {
    const Real both = s.q + g.q;
    const Real mean =
        Kokkos::fma(s.q, of_snow, g.q * of_graupel) / greater(both, Real{trace_of_cloud});
    return both > Real{trace_of_cloud} ? mean : 0;
  }

  /// The speed at which snow and graupel both fall.
  KOKKOS_FORCEINLINE_FUNCTION Real common_speed() const { return mean_of(s.speed(), g.speed()); }
};

}  // namespace squall::storm::ice
