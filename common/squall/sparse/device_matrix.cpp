#include <squall/sparse/device_matrix.hpp>

#include <squall/array/detail/upload.hpp>

namespace squall::sparse {
namespace {

template <class T> DeviceSpan<T> readable(const std::vector<T>& values) {
  return DeviceSpan<T>::of(readable_on_device(DefaultExec(), "squall::sparse::source", values));
}

}  // namespace

DeviceMatrix::DeviceMatrix(const Matrix& matrix)
    : DeviceMatrix(std::shared_ptr<const Matrix>(std::shared_ptr<void>(), &matrix)) {}

DeviceMatrix::DeviceMatrix(Matrix&& matrix)
    : DeviceMatrix(std::make_shared<const Matrix>(std::move(matrix))) {}

DeviceMatrix::DeviceMatrix(const std::shared_ptr<const Matrix>& matrix)
    : DeviceMatrix(matrix->shape, matrix->own, readable(matrix->starts), readable(matrix->columns),
                   readable(matrix->values)) {
  on_host_ = matrix;
}

DeviceMatrix::DeviceMatrix(const MatrixShape& whole, Interval own_rows,
                           DeviceSpan<std::int64_t> starts, DeviceSpan<std::int64_t> columns,
                           DeviceValues values)
    : shape(whole),
      own(own_rows),
      starts_(std::move(starts)),
      columns_(std::move(columns)),
      values_(std::move(values)) {
  require(starts_.count == own.size + 1 && columns_.count == values_.count, "a matrix of ",
          own.size, " rows cannot have ", starts_.count, " starts, ", columns_.count,
          " columns and ", values_.count, " values");
}

const Matrix& DeviceMatrix::on_host() const {
  if (on_host_ == nullptr) {
    on_host_ = std::make_shared<const Matrix>(
        Matrix{shape, own, to_host(starts_), to_host(columns_), to_host(values_)});
  }
  return *on_host_;
}

const std::vector<std::int64_t>& DeviceMatrix::starts_on_host() const {
  if (on_host_ != nullptr) return on_host_->starts;
  if (starts_on_host_.empty()) starts_on_host_ = to_host(starts_);
  return starts_on_host_;
}

}  // namespace squall::sparse
