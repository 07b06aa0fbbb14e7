#pragma once

// The grids of these tasks are cut in three dimensions. Their work is in floating-point operations.

#include <spmv/generate.hpp>

#include <squall/app/task.hpp>

namespace squall::spmv {

/// So many products with a generated matrix of this kind, on a cube with this side.
std::unique_ptr<Task> make_product_task(const std::string& kind, double side, int products,
                                        const TaskRanks& ranks);

/// So many iterations of CG with the 27-point Laplacian.
std::unique_ptr<Task> make_cg_task(double side, int iterations, const TaskRanks& ranks);

inline Recipe recipe_for(const std::string& kind, double side, const TaskRanks& ranks) {
  return {kind, side, blocks_for(ranks.comm.size(), 3), !ranks.is_strong};
}

}  // namespace squall::spmv
