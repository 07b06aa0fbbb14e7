#pragma once

#include <spmv/matrix.hpp>

#include <squall/app/probe/traffic.hpp>
#include <squall/comm/communicator.hpp>
#include <squall/sparse/cg_limits.hpp>

#include <memory>

namespace squall::spmv {

/// The operations of one iteration on this rank. Beside the product, each row has three dot
/// products, three updates and the preconditioner.
inline double flops_an_iteration(const DeviceMatrix& matrix) {
  return static_cast<double>(2 * matrix.entries() + 13 * matrix.own.size);
}

/// The system A x = b on the device, where b is A times the mini-app's usual vector.
class Solution {
public:
  /// Collective. It throws on every rank for a matrix that conjugate gradients cannot take.
  Solution(const DeviceMatrix& matrix, const std::string& kernels, const Communicator& comm);
  ~Solution();

  /// Collective. Solves from x = 0.
  sparse::CgOutcome solve(const sparse::CgLimits& limits);

  // This rank's entries. The next solve changes those of x.
  DeviceValues b() const;
  DeviceValues x() const;

  /// The format, in words.
  std::string description() const;

  /// The least that one iteration moves on this rank.
  double bytes() const;
  /// Those bytes in two parts: the matrix's, and the vectors', which may stay in a cache.
  std::vector<Traffic> traffic() const;

private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace squall::spmv
