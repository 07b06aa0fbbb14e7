#pragma once

// Division and square root without a branch. On an NVIDIA GPU, the plain operations on doubles
// refine an estimate of the hardware's, and then branch to deal with extreme numbers. A compiler
// cannot overlap instructions across that branch. These functions are the same refinements alone.
//
// They are correctly rounded if the magnitude of each argument is between 2^-400 and 2^400, and a
// NaN gives a NaN. Other doubles may give any result. Everywhere else they are the plain
// operations.

#include <Kokkos_Core.hpp>

namespace squall::branchless {

// 1 / x, a / b and the square root.
template <class Real> KOKKOS_FORCEINLINE_FUNCTION Real reciprocal(Real x) { return 1 / x; }
template <class Real> KOKKOS_FORCEINLINE_FUNCTION Real divide(Real a, Real b) { return a / b; }
template <class Real> KOKKOS_FORCEINLINE_FUNCTION Real sqrt(Real x) { return Kokkos::sqrt(x); }

// The estimates fill only the high half of a double. The low halves are those that nvcc chooses.
#ifdef __CUDA_ARCH__
template <> KOKKOS_FORCEINLINE_FUNCTION double reciprocal(double x) {
  double y;
  asm("rcp.approx.ftz.f64 %0, %1;" : "=d"(y) : "d"(x));
  y = __hiloint2double(__double2hiint(y), static_cast<int>(__double2hiint(x) + 0x300402U));
  const double error = fma(-x, y, 1.0);
  y = fma(y, fma(error, error, error), y);
  return fma(y, fma(-x, y, 1.0), y);
}

template <> KOKKOS_FORCEINLINE_FUNCTION double divide(double a, double b) {
  double y;
  asm("rcp.approx.ftz.f64 %0, %1;" : "=d"(y) : "d"(b));
  y = __hiloint2double(__double2hiint(y), 1);
  const double error = fma(-b, y, 1.0);
  y = fma(y, fma(error, error, error), y);
  y = fma(y, fma(-b, y, 1.0), y);
  const double quotient = a * y;
  return fma(y, fma(-b, quotient, a), quotient);
}

template <> KOKKOS_FORCEINLINE_FUNCTION double sqrt(double x) {
  double y;
  asm("rsqrt.approx.ftz.f64 %0, %1;" : "=d"(y) : "d"(x));
  y = __hiloint2double(__double2hiint(y), static_cast<int>(__double2hiint(x) - 0x3500000U));
  const double error = fma(x, -(y * y), 1.0);
  y = fma(fma(error, 0.375, 0.5), y * error, y);
  const double root = x * y;
  return fma(fma(root, -root, x), 0.5 * y, root);
}
#endif

}  // namespace squall::branchless
