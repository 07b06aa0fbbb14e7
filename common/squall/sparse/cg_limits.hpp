#pragma once

// What conjugate gradients are asked for, and what they answer. This needs no Kokkos.

#include <cstdint>

namespace squall::sparse {

struct CgLimits {
  double tolerance = 1e-8;  ///< for |b - A x| / |b|
  std::int64_t max_iterations = 10'000;
};

struct CgOutcome {
  bool converged;
  std::int64_t iterations;
  double residual;  ///< |b - A x| / |b|, computed afresh from x; 0 if b is 0
};

}  // namespace squall::sparse
