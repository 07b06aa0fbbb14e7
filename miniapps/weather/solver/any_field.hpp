#pragma once

#include <weather/physics/cell.hpp>
#include <weather/solver/stepper.hpp>

namespace squall::weather {

/// Any variant's state in either precision, for the kernels that are not worth writing twice.
/// Column i and row k are numbered from this rank's first cell.
class AnyField {
public:
  explicit AnyField(const StateView& view)
      : variable_stride_(view.variable_stride), row_stride_(view.row_stride) {
    if (auto* const* const first = std::get_if<float*>(&view.first_cell)) floats_ = *first;
    if (auto* const* const first = std::get_if<double*>(&view.first_cell)) doubles_ = *first;
  }

  KOKKOS_FUNCTION double get(int v, int i, int k) const {
    return doubles_ != nullptr ? doubles_[offset(v, i, k)] : floats_[offset(v, i, k)];
  }

  KOKKOS_FUNCTION Cell<double> load(int i, int k) const {
    return {{get(0, i, k), get(1, i, k), get(2, i, k), get(3, i, k)}};
  }

  KOKKOS_FUNCTION void set(int v, int i, int k, double value) const {
    if (doubles_ != nullptr) {
      doubles_[offset(v, i, k)] = value;
    } else {
      floats_[offset(v, i, k)] = static_cast<float>(value);
    }
  }

private:
  KOKKOS_FUNCTION std::int64_t offset(int v, int i, int k) const {
    return k * row_stride_ + v * variable_stride_ + i;
  }

  float* floats_ = nullptr;
  double* doubles_ = nullptr;
  std::int64_t variable_stride_;
  std::int64_t row_stride_;
};

}  // namespace squall::weather
