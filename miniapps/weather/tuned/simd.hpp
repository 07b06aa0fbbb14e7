#pragma once

// A CPU's vector registers, as a number type that the formulas in physics/ can work on.

#include <weather/physics/flux.hpp>

// A packaged Kokkos is built for no particular processor, and would give vectors of one lane. Only
// its SIMD headers look at these macros, so they can follow the compiler's flags instead.
#if !defined(KOKKOS_ARCH_AVX512XEON) && !defined(KOKKOS_ARCH_AVX2) && !defined(KOKKOS_ARCH_ARM_NEON)
#if defined(__AVX512F__) && defined(__AVX512DQ__) && defined(__AVX512VL__) && defined(__AVX512BW__)
#define KOKKOS_ARCH_AVX512XEON
#elif defined(__AVX2__) && defined(__FMA__)
#define KOKKOS_ARCH_AVX2
#elif defined(__aarch64__) && defined(__ARM_NEON)
#define KOKKOS_ARCH_ARM_NEON
#endif
#endif

#include <Kokkos_SIMD.hpp>

#include <cstring>

namespace squall::weather {

/// As many values as a register holds. Each lane is rounded exactly as a lone `Real` would be.
template <class Real> class Simd {
  static constexpr int doubles = Kokkos::Experimental::simd<double>::size();

public:
  static constexpr int lanes = doubles == 1 ? 1 : doubles * sizeof(double) / sizeof(Real);

  using Native = Kokkos::Experimental::simd<Real, lanes>;
  using Mask = typename Native::mask_type;

  Simd() = default;
  [[gnu::always_inline]] Simd(Real each) : native_(each) {}

  [[gnu::always_inline]] static Simd load(const Real* values) {
    Simd loaded;
    std::memcpy(static_cast<void*>(&loaded), values, sizeof(Simd));
    return loaded;
  }
  [[gnu::always_inline]] void store(Real* values) const { std::memcpy(values, this, sizeof(Simd)); }

  [[gnu::always_inline]] friend Simd operator+(Simd a, Simd b) { return of(a.native_ + b.native_); }
  [[gnu::always_inline]] friend Simd operator-(Simd a, Simd b) { return of(a.native_ - b.native_); }
  [[gnu::always_inline]] friend Simd operator*(Simd a, Simd b) { return of(a.native_ * b.native_); }
  [[gnu::always_inline]] friend Simd operator/(Simd a, Simd b) { return of(a.native_ / b.native_); }
  /// Kokkos subtracts from zero, which would lose the sign of a zero.
  [[gnu::always_inline]] friend Simd operator-(Simd a) { return a * Real(-1); }
  [[gnu::always_inline]] friend Simd fma(Simd a, Simd b, Simd c) {
    return of(Kokkos::fma(a.native_, b.native_, c.native_));
  }
  /// The > of Kokkos 4.7 has its sides swapped for doubles under AVX-512, but its < is right.
  [[gnu::always_inline]] friend Mask operator>(Simd a, Simd b) { return b.native_ < a.native_; }

private:
  static_assert(sizeof(Native) == lanes * sizeof(Real));

  [[gnu::always_inline]] static Simd of(Native native) {
    Simd wrapped;
    wrapped.native_ = native;
    return wrapped;
  }

  Native native_;
};

/// PortablePressure, one lane after another.
struct CarefulPressure {
  template <class Real> Simd<Real> operator()(Simd<Real> delta) const {
    Real values[Simd<Real>::lanes];
    delta.store(values);
    for (Real& value : values) value = PortablePressure{}(value);
    return Simd<Real>::load(values);
  }
};

/// The polynomial without a branch. If out_of_range() afterwards, the work must be done again with
/// CarefulPressure, which gives the same bits wherever this was right.
template <class Real> class SpeculativePressure {
public:
  [[gnu::always_inline]] Simd<Real> operator()(Simd<Real> delta) {
    strayed_ = strayed_ || delta * delta > polynomial_range<Real>;
    return polynomial_excess<Real>(delta);
  }

  [[gnu::always_inline]] bool out_of_range() const {
    return Kokkos::Experimental::any_of(strayed_);
  }

private:
  typename Simd<Real>::Mask strayed_{false};
};

// The same constants in every lane.

template <class Real>
[[gnu::always_inline]] inline Stage<Simd<Real>> in_every_lane(const Stage<Real>& stage) {
  return {stage.h, stage.per_length, stage.damping, stage.diffusion};
}

template <class Real>
[[gnu::always_inline]] inline Level<Simd<Real>> in_every_lane(const Level<Real>& level) {
  return {
      level.scaled_rho, level.scaled_rho_theta, level.per_scaled_rho_theta, level.scaled_pressure,
      level.rho,        level.rho_theta};
}

template <class Real>
[[gnu::always_inline]] inline Face<Simd<Real>> in_every_lane(const Face<Real>& face) {
  return {in_every_lane(face.at), in_every_lane(face.before), in_every_lane(face.after)};
}

}  // namespace squall::weather
