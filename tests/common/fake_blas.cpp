// A stand-in for a CPU's BLAS, with plain loops. It takes square matrices that are stored by
// columns.

#include <algorithm>
#include <bit>
#include <cstdint>

namespace {

float value_of(std::uint16_t bfloat) { return std::bit_cast<float>(std::uint32_t{bfloat} << 16); }
float value_of(float value) { return value; }
double value_of(double value) { return value; }

template <class Factor, class Result>
void multiply(int n, Result alpha, const Factor* a, const Factor* b, Result* c) {
  std::fill_n(c, n * n, 0);
  for (int j = 0; j < n; ++j) {
    for (int k = 0; k < n; ++k) {
      const Result factor = alpha * value_of(b[k + n * j]);
      for (int i = 0; i < n; ++i) c[i + n * j] += value_of(a[i + n * k]) * factor;
    }
  }
}

}  // namespace

extern "C" {

void cblas_dgemm(int, int, int, int n, int, int, double alpha, const double* a, int,
                 const double* b, int, double, double* c, int) {
  multiply(n, alpha, a, b, c);
}

void cblas_sgemm(int, int, int, int n, int, int, float alpha, const float* a, int, const float* b,
                 int, float, float* c, int) {
  multiply(n, alpha, a, b, c);
}

void cblas_sbgemm(int, int, int, int n, int, int, float alpha, const std::uint16_t* a, int,
                  const std::uint16_t* b, int, float, float* c, int) {
  multiply(n, alpha, a, b, c);
}
}
