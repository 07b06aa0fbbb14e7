#pragma once

#include <spmv/ghosts.hpp>

#include <squall/array/transfer.hpp>

#include <memory>

namespace squall::spmv {

/// to(n) = from(indices(n))
struct Gather {
  Array<double*> to;
  Array<const double*> from;
  Array<const int*> indices;
  KOKKOS_FUNCTION void operator()(Index n) const { to(n) = from(indices(n)); }
};

/// Some rows of a matrix on the device, and the kernel that multiplies them.
class Format {
public:
  virtual ~Format() = default;

  /// Sets those rows of y.
  virtual void multiply(const Array<const double*>& x, const Array<double*>& y) const = 0;
  virtual std::string description() const = 0;
  double bytes() const { return bytes_; }

protected:
  template <class T> Array<const T*> upload(const std::string& name, const std::vector<T>& values) {
    bytes_ += static_cast<double>(values.size() * sizeof(T));
    return to_device("squall::spmv::" + name, values);
  }

private:
  double bytes_ = 0;
};

/// `kernels` is reference, vector or merge.
std::unique_ptr<Format> make_compressed(const Matrix& matrix, const Ghosts& ghosts,
                                        const std::vector<int>& rows, const std::string& kernels);

std::unique_ptr<Format> make_sliced(const Matrix& matrix, const Ghosts& ghosts,
                                    const std::vector<int>& rows, bool tuned);

}  // namespace squall::spmv
