#pragma once

// The pressure is the background's times 1 + excess, where excess = (1 + delta)^gamma - 1 and delta
// is the relative departure of rho theta. PortablePressure maps delta to the excess.

#include <weather/problem/problem.hpp>

#include <squall/runtime/branchless.hpp>
#include <squall/runtime/traits.hpp>

#include <type_traits>

namespace squall::weather {

/// The polynomial serves where delta squared is at most this.
template <class Real> inline constexpr Real polynomial_range = Real(0.08 * 0.08);

/// A Chebyshev fit for |delta| <= 0.08. Its relative error is 7e-16 in double precision
/// and 5e-8 in single. The even and odd powers are summed apart, as two shorter chains.
/// `Value` is `Real`, or a vector of those.
template <class Real, class Value>
KOKKOS_FORCEINLINE_FUNCTION Value polynomial_excess(Value delta) {
  using Kokkos::fma;
  const Value d2 = delta * delta;
  if constexpr (std::is_same_v<Real, float>) {
    return delta *
           fma(fma(0.022450604F, d2, 0.28025105F), delta, fma(-0.056098883F, d2, 1.4002790F));
  } else {
    const Value odd =
        fma(fma(fma(0.003240678802783741, d2, 0.006989179742810939), d2, 0.022405757071854104), d2,
            0.28025108492876766);
    const Value even = fma(
        fma(fma(fma(-0.002377661111024338, d2, -0.004592595440196548), d2, -0.011649743763077978),
            d2, -0.05602415923720899),
        d2, 1.400278940027894);
    return delta * fma(odd, delta, even);
  }
}

template <class Real> KOKKOS_FORCEINLINE_FUNCTION bool strays(Real delta) {
  return delta * delta > polynomial_range<Real>;
}

/// Turns N values of delta into their excess, with the same bits on every machine. Outside the
/// polynomial's range it takes square roots of 1 + delta until that is inside, and squares the
/// result as often. The values go in step, so that a GPU can overlap their instructions.
template <class Real, int N> KOKKOS_FORCEINLINE_FUNCTION void to_excess(Real (&x)[N]) {
  const auto any_strays = [&] {
    bool any = false;
    SQUALL_UNROLL
    for (int n = 0; n < N; ++n) any |= strays(x[n]);
    return any;
  };
  int roots[N]{};
  int rounds = 0;
  for (; any_strays(); ++rounds) {
    SQUALL_UNROLL
    for (int n = 0; n < N; ++n) {
      const Real root = branchless::sqrt(x[n] > -1 ? 1 + x[n] : Real(-1));  // No air gives NaN.
      const Real nearer = branchless::divide(x[n], 1 + root);
      roots[n] += strays(x[n]) ? 1 : 0;
      x[n] = strays(x[n]) ? nearer : x[n];
    }
  }
  SQUALL_UNROLL
  for (int n = 0; n < N; ++n) x[n] = polynomial_excess<Real>(x[n]);
  for (; rounds > 0; --rounds) {
    SQUALL_UNROLL
    for (int n = 0; n < N; ++n)
      x[n] = roots[n] >= rounds ? Kokkos::fma(x[n], x[n], 2 * x[n]) : x[n];
  }
}

/// The excess for any one delta.
struct PortablePressure {
  template <class Real> KOKKOS_FORCEINLINE_FUNCTION Real operator()(Real delta) const {
    return strays(delta) ? by_roots(delta) : polynomial_excess<Real>(delta);
  }

  template <class Real> __attribute__((noinline)) KOKKOS_FUNCTION static Real by_roots(Real delta) {
    Real x[]{delta};
    to_excess(x);
    return x[0];
  }
};

}  // namespace squall::weather
