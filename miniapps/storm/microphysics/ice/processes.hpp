#pragma once

// A function for each process of the ice scheme. Those that return a value give an amount of mixing
// ratio, which is the rate times the step. None of them branches.

#include <storm/microphysics/ice/particles.hpp>

namespace squall::storm::ice {

// These change the cell at once.

/// Of snow or graupel, through this surface. Below the freezing point nothing melts.
template <class Real> KOKKOS_FORCEINLINE_FUNCTION void melt(Cell<Real>& c, int x, Real surface) {
  const Real heat = c.dt * conductivity_at(c.T) * (c.T - Real{freezing_point}) * surface;
  c.transfer(within(heat / (c.rho * Real{lf}), 0, c.q[x]), x, rain, Real{-lf});
}

template <class Real>
KOKKOS_FORCEINLINE_FUNCTION void melt_cloud_ice(Cell<Real>& c, Real supercooling) {
  c.transfer(supercooling < 0 ? c.q[cloud_ice] : 0, cloud_ice, cloud, Real{-lf});
}

/// J, the share of each volume of water that freezes in the step. It is 0 in warm air.
template <class Real>
KOKKOS_FORCEINLINE_FUNCTION Real freezing_rate(const Cell<Real>& c, Real supercooling) {
  return 100 * c.dt * (exp_of(Real{0.66} * within(supercooling, 0, 50)) - 1);
}

template <class Real>
KOKKOS_FORCEINLINE_FUNCTION void freeze_cloud(Cell<Real>& c, Real supercooling, Real rate) {
  const Real qc = c.q[cloud] > Real{trace_of_cloud} ? c.q[cloud] : 0;
  const Real on_nuclei = lesser(rate * c.rho * Real{1 / 3e11} * qc * qc, qc);
  c.transfer(supercooling > 40 ? c.q[cloud] : on_nuclei, cloud, cloud_ice, Real{ls} - c.L);
}

template <class Real>
KOKKOS_FORCEINLINE_FUNCTION void freeze_rain(Cell<Real>& c, const Particles<Real, rain>& r,
                                             Real rate) {
  const Real amount = Real{20 * pi * pi} * rate * r.weight() / c.rho * r.size * r.size * r.size;
  c.transfer(lesser(amount, c.q[rain]), rain, graupel, Real{ls} - c.L);
}

/// Vapour condenses, or cloud evaporates, towards saturation over water.
template <class Real> KOKKOS_FORCEINLINE_FUNCTION void condense(Cell<Real>& c) {
  const Real sw = saturation_over(false, c.T, c.p);
  const Real square = Real{rv} * c.T * c.T;
  const Real excess = (c.q[vapour] - sw) * square / Kokkos::fma(c.L * c.L * c.per_cm, sw, square);
  c.transfer(greater(excess, -c.q[cloud]), vapour, cloud, c.L);
}

// These all start from one state. A collection takes the mixing ratios that are present, and so
// gives 0 unless it has both of its classes.

/// E, how well a class with the mixing ratio `x` collects one that has `y`.
template <class Real> KOKKOS_FORCEINLINE_FUNCTION Real efficiency(Real x, Real y) {
  const Real share = lesser(x / greater(y, Real{trace_of_cloud}), 1);
  return share * share;
}

/// Cloud droplets join into rain.
template <class Real> KOKKOS_FORCEINLINE_FUNCTION Real coalescence(const Cell<Real>& c) {
  constexpr Real threshold{4 * pi / 3 * 1000 * 8e-6 * 8e-6 * 8e-6 * 3e8 / 1.28};
  constexpr double root_of_density = 1.0857670466379625;  // the cube roots of 1.28 and 3e11
  constexpr double root_of_number = 6694.329500821695;
  constexpr Real A{0.104 * 9.8 * 0.55 * 1.28 * root_of_density / (1.718e-5 * root_of_number)};
  const Real qc = greater(c.q[cloud], threshold);
  const Real amount = lesser(c.dt * A * qc * qc * pow_of(qc, Real{1.0 / 3}), qc);
  return c.q[cloud] > threshold ? amount : 0;
}

/// The cloud water that rain, snow or graupel collects.
template <class Real, int x>
KOKKOS_FORCEINLINE_FUNCTION Real sweep(const Cell<Real>& c, const Particles<Real, x>& by) {
  constexpr Real factor{pi / 4 * kind_of(x).gamma3};
  const Real qc = c.q[cloud] > Real{trace_of_cloud} ? c.q[cloud] : 0;
  const Real share = x != rain ? efficiency(by.present(), qc) : by.is_present() ? 1 : 0;
  return qc * lesser(c.dt * factor * by.third_moment() * by.swift * share, 1);
}

/// The class x that the class y collects, when their speeds differ by `closing`.
template <class Real, int x, int y>
KOKKOS_FORCEINLINE_FUNCTION Real hit(const Cell<Real>& c, const Particles<Real, x>& of,
                                     const Particles<Real, y>& by, Real closing) {
  const Real area = Kokkos::fma(of.size, Kokkos::fma(Real{5}, of.size, 2 * by.size),
                                Real{0.5} * by.size * by.size);
  const Real amount =
      c.dt * Real{pi * pi} / c.rho * closing * of.weight() * (by.n * by.size * area);
  return lesser(amount * efficiency(by.present(), of.present()), of.present());
}

/// The cloud ice that a class collects, if it falls at this speed and so much of the ice sticks.
template <class Real, int x>
KOKKOS_FORCEINLINE_FUNCTION Real catching(const Cell<Real>& c, const Crystals<Real>& i,
                                          const Particles<Real, x>& by, Real speed, Real sticking) {
  const Real area = Kokkos::fma(2 * by.size, by.size + i.diameter, i.diameter * i.diameter);
  const Real share = c.dt * Real{pi / 4} * Kokkos::abs(speed - i.speed()) * (by.n * by.size * area);
  return i.present() * lesser(share * (by.is_present() ? sticking : 0), 1);
}

/// The rain that cloud ice collects, and freezes.
template <class Real>
KOKKOS_FORCEINLINE_FUNCTION Real contact(const Cell<Real>& c, const Population<Real>& all) {
  constexpr double gamma6 = 495.4595673714;
  const Particles<Real, rain>& r = all.r;
  const Real amount = c.dt * Real{pi * pi / 24 * gamma6} / c.rho * all.i.number * r.swift *
                      r.weight() * r.size * r.size;
  return lesser(amount * efficiency(all.i.present(), r.present()), r.present());
}

/// Cloud ice joins into snow.
template <class Real> KOKKOS_FORCEINLINE_FUNCTION Real aggregation(const Cell<Real>& c) {
  return greater(c.q[cloud_ice] - Real{8.125e-5} / c.rho, 0);
}

/// Snow turns into graupel.
template <class Real>
KOKKOS_FORCEINLINE_FUNCTION Real conversion(const Cell<Real>& c, Real supercooling) {
  const Real rate = Real{0.001} * exp_of(Real{-0.09} * supercooling);
  return within(c.dt * rate * (c.q[snow] - Real{6e-4}), 0, c.q[snow]);
}

/// The vapour that rain gains, of which it would take `wanted`.
template <class Real>
KOKKOS_FORCEINLINE_FUNCTION Real growth_of_rain(const Cell<Real>& c, Real wanted) {
  const Real half = (c.q[vapour] - c.sw) / 2;
  const Real amount = half < 0 ? greater(greater(wanted, -c.q[rain]), half) : lesser(wanted, half);
  return c.q[rain] > 0 ? amount : 0;
}

/// The same for wet snow or graupel, which can only evaporate.
template <class Real> KOKKOS_FORCEINLINE_FUNCTION Real growth_when_wet(Real q, Real wanted) {
  return within(wanted, -q, 0);
}

/// The snow or graupel that collected water melts.
template <class Real>
KOKKOS_FORCEINLINE_FUNCTION Real thaw(Real q, Real supercooling, Real collected) {
  return within(Real{-cw / lf} * supercooling * collected, 0, q);
}

/// The excess of vapour over ice, which the frozen classes take from in turn until it is used up.
template <class Real> class Deposition {
public:
  KOKKOS_FORCEINLINE_FUNCTION Deposition(const Cell<Real>& c, Real used_by_rain)
      : excess_(c.q[vapour] - c.si), used_(used_by_rain) {}

  /// The vapour that a class with the mixing ratio q gains, of which it would take `wanted`.
  KOKKOS_FORCEINLINE_FUNCTION Real growth(Real q, Real wanted) {
    const Real lost = greater(greater(wanted, -q), greater(excess_ / 2, excess_ - used_));
    const Real gained = lesser(wanted, lesser(excess_ / 2, excess_ - used_));
    const Real amount = q > 0 ? is_open_ * (excess_ < 0 ? lost : gained) : 0;
    used_ += amount;
    const Real still_open = Kokkos::abs(used_) >= Kokkos::abs(excess_) ? 0 : is_open_;
    is_open_ = q > 0 ? still_open : is_open_;
    return amount;
  }

  /// The vapour that forms new crystals.
  KOKKOS_FORCEINLINE_FUNCTION Real nucleation(const Cell<Real>& c, Real supercooling) const {
    constexpr double power_of_thousand = 9772.372209558112;  // 1000^1.33
    const Real in_nuclei =
        Real{4.92e-11 * power_of_thousand} * exp_of(Real{0.133} * supercooling) / c.rho;
    const Real amount =
        lesser(greater(in_nuclei - c.q[cloud_ice], 0), lesser(excess_, excess_ - used_));
    return excess_ > 0 ? is_open_ * amount : 0;
  }

private:
  Real excess_;
  Real used_;
  Real is_open_ = 1;  // or 0
};

}  // namespace squall::storm::ice
