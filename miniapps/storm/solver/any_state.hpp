#pragma once

#include <storm/solver/solver.hpp>

#include <squall/launch/launch.hpp>

namespace squall::storm {

/// Lets a kernel reach the state of any variant. Its indices count from the block's first cell.
class AnyState {
public:
  explicit AnyState(const FieldList& state)
      : ground_(static_cast<int>(state.size()) - 1), is_single_(state[rho]->is_single) {
    for (int v = 0; v <= ground_; ++v) {
      first_[v] = state[v]->first;
      std::ranges::copy(state[v]->strides, strides_[v]);
    }
  }

  /// The number of the variable that holds the water on the ground. It follows all the others.
  KOKKOS_FORCEINLINE_FUNCTION int ground() const { return ground_; }

  KOKKOS_FORCEINLINE_FUNCTION double operator()(int variable, Index k, Index j, Index i) const {
    return is_single(variable) ? static_cast<double>(at<float>(variable, k, j, i))
                               : at<double>(variable, k, j, i);
  }

  /// A value as the air's fields would hold it.
  KOKKOS_FORCEINLINE_FUNCTION double rounded(double value) const {
    return is_single_ ? static_cast<float>(value) : value;
  }

  KOKKOS_FORCEINLINE_FUNCTION void set(int variable, Index k, Index j, Index i,
                                       double value) const {
    if (is_single(variable))
      at<float>(variable, k, j, i) = static_cast<float>(value);
    else
      at<double>(variable, k, j, i) = value;
  }

private:
  static constexpr int most_variables = rho_qv + most_species + 1;

  KOKKOS_FORCEINLINE_FUNCTION bool is_single(int variable) const {
    return is_single_ && variable != ground_;
  }
  template <class Real>
  KOKKOS_FORCEINLINE_FUNCTION Real& at(int variable, Index k, Index j, Index i) const {
    const Index(&strides)[axes] = strides_[variable];
    return static_cast<Real*>(first_[variable])[k * strides[along_z] + j * strides[along_y] + i];
  }

  int ground_;
  bool is_single_;
  void* first_[most_variables]{};
  Index strides_[most_variables][axes]{};
};

inline Bounds<3> block_of(const Grid& grid) {
  return Bounds<3>(grid.own(along_z).size, grid.own(along_y).size, grid.own(along_x).size);
}

}  // namespace squall::storm
