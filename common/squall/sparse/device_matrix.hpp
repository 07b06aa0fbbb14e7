#pragma once

#include <squall/array/device_span.hpp>
#include <squall/runtime/anywhere.hpp>
#include <squall/sparse/matrix.hpp>

namespace squall::sparse {

/// Compressed rows as a kernel, or a loop on the host, reads them.
struct CompressedRows {
  Interval own;
  const std::int64_t* starts;
  const std::int64_t* columns;
  const double* values;

  /// Those of a matrix on the host.
  static CompressedRows of(const Matrix& matrix) {
    return {matrix.own, matrix.starts.data(), matrix.columns.data(), matrix.values.data()};
  }
};

/// A Matrix in the device's memory. One that kernels have made need never be on the host.
class DeviceMatrix {
public:
  /// A GPU gets a copy. The matrix must outlive this one.
  DeviceMatrix(const Matrix& matrix);
  /// The same, but it keeps the matrix itself.
  DeviceMatrix(Matrix&& matrix);
  /// The arrays are those of a Matrix, and the kernels that fill them must have ended.
  DeviceMatrix(const MatrixShape& whole, Interval own_rows, DeviceSpan<std::int64_t> starts,
               DeviceSpan<std::int64_t> columns, DeviceValues values);

  MatrixShape shape;
  Interval own;

  /// Of this rank.
  std::int64_t entries() const { return values_.count; }
  const DeviceValues& values() const { return values_; }
  /// For kernels.
  CompressedRows rows() const { return {own, starts_.data(), columns_.data(), values_.data()}; }

  // The first call of each copies from the device, unless the matrix has come from the host.
  const Matrix& on_host() const;
  const std::vector<std::int64_t>& starts_on_host() const;

private:
  explicit DeviceMatrix(const std::shared_ptr<const Matrix>& matrix);

  DeviceSpan<std::int64_t> starts_;
  DeviceSpan<std::int64_t> columns_;
  DeviceValues values_;
  mutable std::shared_ptr<const Matrix> on_host_;
  mutable std::vector<std::int64_t> starts_on_host_;
};

}  // namespace squall::sparse
