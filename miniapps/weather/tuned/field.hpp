#pragma once

#include <weather/physics/cell.hpp>

#include <squall/array/array.hpp>

namespace squall::weather {

/// Cells in an array of shape (rows, variables, columns), with its origin moved. Column i and row k
/// are numbered from this rank's first cell. It does not own the array.
template <class Real> struct CellArray {
  Real* data = nullptr;
  Index origin = 0;
  Index pitch = 0;  ///< from one variable to the next
  Index row = 0;    ///< from one row to the next

  CellArray() = default;

  /// The array's first cell gets the numbers (first_i, first_k).
  explicit CellArray(const Array<Real***>& array, Index first_i = 0, Index first_k = 0)
      : data(array.data()), pitch(static_cast<Index>(array.extent(2))), row(variables * pitch) {
    origin = -first_k * row - first_i;
  }

  KOKKOS_FORCEINLINE_FUNCTION Real& operator()(int v, int i, int k) const {
    return data[origin + k * row + v * pitch + i];
  }

  KOKKOS_FORCEINLINE_FUNCTION Cell<Real> load(int i, int k) const {
    return {{(*this)(0, i, k), (*this)(1, i, k), (*this)(2, i, k), (*this)(3, i, k)}};
  }

  KOKKOS_FORCEINLINE_FUNCTION void store(int i, int k, const Cell<Real>& cell) const {
    SQUALL_UNROLL
    for (int v = 0; v < variables; ++v) (*this)(v, i, k) = cell[v];
  }
};

/// A block with the ghost cells on both sides along one axis. Those stay where they arrived, so
/// nothing has to unpack them.
template <class Real, Axis A> struct Ghosted {
  CellArray<Real> before;
  CellArray<Real> own;
  CellArray<Real> after;
  int size;  ///< of the block along the axis

  KOKKOS_FORCEINLINE_FUNCTION CellArray<Real> holding(int along) const {
    return along < 0 ? before : along < size ? own : after;
  }

  /// The cell `shift` places along the axis from (i, k).
  KOKKOS_FORCEINLINE_FUNCTION Cell<Real> load(int i, int k, int shift = 0) const {
    (A == Axis::x ? i : k) += shift;
    return holding(A == Axis::x ? i : k).load(i, k);
  }
};

/// Uninitialised storage for a block's cells.
template <class Real>
Array<Real***> allocate_cells(const std::string& label, Index columns, Index rows) {
  // Rows start on 16 bytes. Long ones start on 128, and are not a power of two apart, which would
  // put a column's cells in the same few cache sets.
  constexpr Index line = 128 / sizeof(Real);
  const Index pitch =
      columns < 16 * line ? (columns + 3) / 4 * 4 : ((columns + line - 1) / line | 1) * line;
  return Array<Real***>(uninitialized(label), rows, variables, pitch);
}

}  // namespace squall::weather
