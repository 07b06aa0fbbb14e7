#pragma once

#include <squall/array/transfer.hpp>
#include <squall/sparse/ghosts.hpp>

#include <memory>

namespace squall::sparse {

/// to(n) = from(indices(n))
struct Gather {
  Array<double*> to;
  Array<const double*> from;
  Array<const int*> indices;
  KOKKOS_FUNCTION void operator()(Index n) const { to(n) = from(indices(n)); }
};

/// The rows of a matrix that one Format is to hold.
struct RowSet {
  const Matrix& matrix;
  const Ghosts& ghosts;
  const std::vector<int>& rows;  ///< numbered from this rank's first
};

/// Some rows of a matrix on the device, and the kernel that multiplies them.
class Format {
public:
  virtual ~Format() = default;

  /// Queues on `exec` the kernels that set those rows of y.
  virtual void multiply(const DefaultExec& exec, const Array<const double*>& x,
                        const Array<double*>& y) const = 0;
  virtual std::string description() const = 0;
  double bytes() const { return bytes_; }

protected:
  /// Copies a part of the format to the device, and counts its bytes.
  template <class T> Array<const T*> upload(const std::string& name, const std::vector<T>& values) {
    bytes_ += static_cast<double>(values.size() * sizeof(T));
    return to_device("squall::sparse::" + name, values);
  }

private:
  double bytes_ = 0;
};

}  // namespace squall::sparse
