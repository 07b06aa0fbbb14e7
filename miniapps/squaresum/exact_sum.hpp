#pragma once

#include <squall/comm/communicator.hpp>

#include <cstdint>
#include <vector>

namespace squall::squaresum {

/// The exact sum of squares, in one long integer that spans the square of every double. It is slow,
/// runs on the host and shares no code with the kernels, so it can judge them.
class ExactSum {
public:
  void add_squares(const std::vector<double>& values);

  /// Collective. The sum over all ranks, rounded to nearest.
  double rounded(const Communicator& comm);

private:
  void carry();

  static constexpr int digit_bits = 32;
  static constexpr int least_exponent = -2 * 1074;
  std::vector<std::uint64_t> digits_ = std::vector<std::uint64_t>(136);
  double not_finite_ = 0;
};

}  // namespace squall::squaresum
