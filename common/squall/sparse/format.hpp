#pragma once

#include <squall/array/transfer.hpp>
#include <squall/sparse/ghosts.hpp>

#include <memory>

namespace squall::sparse {

/// What a format is built from.
struct Source {
  const DeviceMatrix& matrix;
  const Ghosts& ghosts;
  const DefaultExec& exec;
};

/// The interior of a matrix needs no ghosts, so it is multiplied while they travel.
enum class Part : std::uint8_t { interior, boundary };

/// One rank's rows on the device, and the kernels that multiply them.
class Format {
public:
  virtual ~Format() = default;

  /// Queues on `exec` the kernels of one part. The two may run at the same time, and set all of y.
  virtual void multiply(const DefaultExec& exec, Part part, const double* x, double* y) const = 0;
  /// The format, in words.
  virtual std::string description() const = 0;
  /// What one product reads of it.
  virtual double bytes() const = 0;
};

}  // namespace squall::sparse
