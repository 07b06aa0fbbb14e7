#pragma once

// What conjugate gradients are asked for, and what they answer. This needs no Kokkos.

#include <cstdint>

namespace squall::sparse {

/// When conjugate gradients stop.
struct CgLimits {
  double tolerance = 1e-8;  ///< for both residuals of CgOutcome
  std::int64_t max_iterations = 10'000;
};

/// How far conjugate gradients have come.
struct CgOutcome {
  bool converged;
  std::int64_t iterations;
  double residual;  ///< |b - A x| / |b|, computed afresh from x; 0 if b is 0
  /// The same with each row divided by its diagonal entry, so that large rows cannot hide the rest.
  double scaled_residual;
};

}  // namespace squall::sparse
