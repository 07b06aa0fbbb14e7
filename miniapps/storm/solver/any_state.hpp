#pragma once

#include <storm/solver/solver.hpp>

#include <squall/launch/launch.hpp>

namespace squall::storm {

/// Lets a kernel reach the state of any variant. Its indices count from the block's first cell.
class AnyState {
public:
  explicit AnyState(const FieldList& state) {
    for (int v = 0; v < variables; ++v) {
      first_[v] = static_cast<double*>(state[v]->first);
      std::ranges::copy(state[v]->strides, strides_[v]);
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION double& operator()(int variable, Index k, Index j, Index i) const {
    return first_[variable][k * strides_[variable][along_z] + j * strides_[variable][along_y] + i];
  }

private:
  double* first_[variables]{};
  Index strides_[variables][axes]{};
};

inline Bounds<3> block_of(const Grid& grid) {
  return Bounds<3>(grid.own(along_z).size, grid.own(along_y).size, grid.own(along_x).size);
}

}  // namespace squall::storm
