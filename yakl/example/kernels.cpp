// The kernels that main.f90 calls. Each wraps Fortran's memory in an Array_F of the same bounds.

#include <YAKL.h>

using yakl::Array_F;
using yakl::Bounds_F;

extern "C" void fill(double* data, int nx, int nz) {
  const Array_F<double**> q(data, {0, nx + 1}, nz);
  yakl::parallel_for_F(
      "fill", Bounds_F<2>(nz, {0, nx + 1}), KOKKOS_LAMBDA(int k, int i) { q(i, k) = i * k; });
}

extern "C" double total_slope(double* data, int nx, int nz) {
  const Array_F<double**> q(data, {0, nx + 1}, nz);
  const Array_F<double**> slope("slope", nx, nz);
  yakl::parallel_for_F(
      "slope", Bounds_F<2>(nz, nx),
      KOKKOS_LAMBDA(int k, int i) { slope(i, k) = q(i + 1, k) - q(i - 1, k); });
  return yakl::intrinsics::sum(slope);
}
