#pragma once

#include <hpcg/problem/rules.hpp>

#include <squall/app/context.hpp>
#include <squall/array/device_span.hpp>

#include <optional>

namespace squall::hpcg {

/// The iterations that the spectral test has needed.
struct Spectral {
  std::int64_t plain;
  std::int64_t preconditioned;
};

/// |x . A y - y . A x|, as a share of HPCG's limit, and in units of the rounding of one such sum.
struct Departure {
  double by_hpcg;
  double in_roundings;
};

struct Symmetry {
  Departure product;
  Departure cycle;
};

/// All that a run has found. Times are in seconds, on the slowest rank.
struct Measurements {
  Geometry geometry;
  std::string format{};
  std::array<std::int64_t, levels> entries{};  ///< of each level, as they were generated
  double setup_seconds = 0;
  double optimize_seconds = 0;
  double reference_seconds = 0;
  double reference_residual = 0;
  std::optional<double> product_error{};  ///< beside the reference's product, if it is another
  Spectral spectral{};
  Symmetry symmetry{};
  std::int64_t needed_iterations = 0;  ///< to reach the reference's residual
  bool has_converged = false;

  std::int64_t iterations = 0;  ///< of each timed set
  std::vector<double> set_seconds{};
  std::vector<double> set_residuals{};
  std::int64_t unequal_sets = 0;  ///< whose solution is not that of the first
  std::uint64_t digest = 0;
  double true_residual = 0;
  std::optional<double> launches{};  ///< in a set, on this rank
  double bytes_a_set = 0;            ///< the least that all ranks move
  double memory_bytes = 0;           ///< the most that they have held
  double working_bytes = 0;          ///< on this rank, during the sets
  DeviceValues solution{};           ///< this rank's, in the order of its rows
};

/// What to run.
struct Plan {
  Geometry geometry;
  double seconds;
  std::string kernels = "tuned";
  std::string fault{};
};

/// Collective. The six steps of a run of HPCG.
Measurements measure(const Plan& plan, const Context& context);

}  // namespace squall::hpcg
