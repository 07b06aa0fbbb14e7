#pragma once

#include <hpcg/solver/measurements.hpp>

#include <squall/app/report/result.hpp>

namespace squall::hpcg {

/// The operations that HPCG credits to the timed sets, whatever the kernels have saved.
struct Work {
  double dot_products;
  double updates;
  double products;
  double cycles;

  double total() const { return dot_products + updates + products + cycles; }
};

/// What HPCG makes of the measurements.
struct Rating {
  double sets;
  double seconds;  ///< of all the sets
  Work work;
  double credit;           ///< the share of that which counts, since extra iterations do not
  double charged_seconds;  ///< with a tenth of the set-up and the optimisation for each set
  double mean_residual;
  double residual_variance;

  explicit Rating(const Measurements& found);

  double gflops() const { return work.total() * credit / charged_seconds / 1e9; }
};

/// HPCG's tests of validity, and those that Squall adds.
std::vector<Check> checks_of(const Measurements& found, const Rating& rating);

}  // namespace squall::hpcg
