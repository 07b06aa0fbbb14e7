#pragma once

#include <spmv/matrix.hpp>

#include <squall/app/probe/traffic.hpp>
#include <squall/comm/communicator.hpp>
#include <squall/sparse/cg_limits.hpp>

#include <memory>

namespace squall::spmv {

/// The system A x = b on the device, where b is A times the mini-app's usual vector.
class Solution {
public:
  /// Collective. It throws on every rank for a matrix that conjugate gradients cannot take.
  Solution(const DeviceMatrix& matrix, const std::string& kernels, const Communicator& comm,
           const std::string& preconditioner = "jacobi");
  ~Solution();

  /// Collective. Solves from x = 0.
  sparse::CgOutcome solve(const sparse::CgLimits& limits);

  // Copies of this rank's entries, in the order of the rows.
  DeviceValues b() const;
  DeviceValues x() const;

  /// The format, in words.
  std::string description() const;

  /// The operations of one iteration on this rank, and the least that it moves.
  double flops() const;
  double bytes() const;
  /// Those bytes in two parts: the matrix's, and the vectors', which may stay in a cache.
  std::vector<Traffic> traffic() const;

private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace squall::spmv
