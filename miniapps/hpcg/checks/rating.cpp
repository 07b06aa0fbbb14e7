#include <hpcg/checks/rating.hpp>

#include <numeric>

namespace squall::hpcg {

Rating::Rating(const Measurements& found)
    : sets(static_cast<double>(found.set_seconds.size())),
      seconds(std::accumulate(found.set_seconds.begin(), found.set_seconds.end(), 0.0)),
      work{},
      credit(reference_iterations / static_cast<double>(found.iterations)),
      charged_seconds(seconds + sets * (found.setup_seconds + found.optimize_seconds) / 10),
      mean_residual(std::accumulate(found.set_residuals.begin(), found.set_residuals.end(), 0.0) /
                    sets),
      residual_variance(0) {
  const double iterations = sets * static_cast<double>(found.iterations);
  const auto z = [&](int level) { return static_cast<double>(found.entries[level]); };
  work.dot_products = work.updates =
      (3 * iterations + sets) * 2 * static_cast<double>(found.geometry.all_rows());
  work.products = (iterations + sets) * 2 * z(0);
  work.cycles = iterations * (10 * (z(0) + z(1) + z(2)) + 4 * z(3));
  for (const double residual : found.set_residuals)
    residual_variance += (residual - mean_residual) * (residual - mean_residual) / sets;
}

std::vector<Check> checks_of(const Measurements& found, const Rating& rating) {
  const auto real = [](std::int64_t count) { return static_cast<double>(count); };
  std::int64_t miscounted = 0;
  for (int level = 0; level < levels; ++level)
    miscounted += std::abs(found.entries[level] - found.geometry.on_level(level).all_entries());
  const auto& [product, cycle] = found.symmetry;
  const std::string unsymmetric = "x . A y differs from y . A x";
  const std::string unsymmetric_cycle = "the V-cycle is not symmetric";
  // A row has 27 terms that add up to at most 104, and both products round each of them.
  constexpr double product_limit = 27 * 104 * 0x1p-52;
  // The two residuals part by the rounding of A x, which is about 10^-15 of b in each iteration.
  constexpr double residual_limit = 1e-11;
  return {Check::at_most("entries", real(miscounted), 0, "a level lacks entries, or has too many"),
          found.product_error ? Check::at_most("product", *found.product_error, product_limit,
                                               "it differs from the reference's")
                              : Check::skipped("product", "it is the reference's own"),
          Check::at_most("spectral", real(found.spectral.plain), 12,
                         "plain CG needs too many iterations"),
          Check::at_most("spectral_cycle", real(found.spectral.preconditioned), 2,
                         "CG with the V-cycle needs too many iterations"),
          Check::at_most("symmetry", product.by_hpcg, 1, unsymmetric),
          Check::at_most("symmetry_cycle", cycle.by_hpcg, 1, unsymmetric_cycle),
          Check::at_most("strict_symmetry", product.in_roundings, 64, unsymmetric),
          Check::at_most("strict_symmetry_cycle", cycle.in_roundings, 64, unsymmetric_cycle),
          Check::at_most("converged",
                         found.has_converged ? real(found.needed_iterations) : most_iterations + 1,
                         most_iterations, "the solver does not reach the reference's residual"),
          Check::at_most("residual", found.true_residual - found.set_residuals.back(),
                         residual_limit, "b - A x is not the residual that the solver reports"),
          Check::at_most("variance", rating.residual_variance, 1e-6,
                         "the sets differ in their residuals"),
          Check::at_most("repeats", real(found.unequal_sets), 0,
                         "so many sets differ from the first in their digests")};
}

}  // namespace squall::hpcg
