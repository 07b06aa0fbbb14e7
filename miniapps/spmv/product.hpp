#pragma once

#include <spmv/matrix.hpp>

#include <squall/comm/communicator.hpp>
#include <squall/runtime/exec_instance.hpp>

#include <memory>

namespace squall::spmv {

/// The mini-app's x and y on the device, with the sparse::DistributedMatrix that connects them.
class Product {
public:
  /// Collective. y starts as NaN, so a row that no kernel writes cannot pass.
  Product(const DeviceMatrix& matrix, const std::string& kernels, const Communicator& comm,
          const ExecInstance& instance = {});
  ~Product();

  /// Collective. Queues y = A x.
  void multiply();

  /// This rank's rows of y, until they are next changed.
  DeviceValues y() const;

  /// The digest of this rank's rows of y, computed on the device. It leaves y as NaN again, so
  /// that the next product cannot pass on the values of this one.
  std::uint64_t take_digest();

  /// The format, in words.
  std::string description() const;

  /// The least that one product moves on this rank: the format once, x once and y once.
  double bytes() const;

private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

struct Checksums {
  double norm2;
  double sum_real;
  double weighted_sum_real;  ///< with the weights 1 + (i mod 5)
  std::uint64_t digest;
};

/// Collective. They have the same bits on any split.
Checksums checksums(const DeviceMatrix& matrix, const DeviceValues& y, const Communicator& comm);

}  // namespace squall::spmv
