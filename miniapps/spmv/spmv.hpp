#pragma once

#include <squall/app/program.hpp>
#include <squall/sparse/cg_limits.hpp>

/// The sparse matrix-vector product y = A x, with x[j] = 1 + (j mod 7) / 8, and a solver that uses
/// it.
namespace squall::spmv {

struct Config : RunOptions {
  std::string matrix;                    ///< a Matrix Market file
  std::string generate = "stencil7:64";  ///< used if there is no file
  std::uint64_t seed = 0;
  std::int64_t repeats = 0;  ///< 0 for about half a second
  std::string solve{};       ///< "cg" to solve A x = b, or empty to time the product
  sparse::CgLimits limits{};
  std::string preconditioner = "jacobi";
};

/// Collective.
Result run(const Config& config, const Context& context);

Program program();

}  // namespace squall::spmv
