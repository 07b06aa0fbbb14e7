#pragma once

#include <squall/comm/communicator.hpp>
#include <squall/comm/decomposition.hpp>
#include <squall/runtime/exec_instance.hpp>

#include <memory>

namespace squall::squaresum {

/// Collective. The sum of i^2 over every rank's indices.
__uint128_t sum_indices(const std::string& kernels, Interval own, const Communicator& comm,
                        const ExecInstance& instance = {});

/// This rank's values, on the device.
class Values {
public:
  /// Generates them from their global indices.
  Values(Interval own, bool wide, std::uint64_t seed);
  explicit Values(const std::vector<double>& values);
  ~Values();

  /// Collective. The sum of the squares of every rank's values.
  double sum(const std::string& kernels, const Communicator& comm,
             const ExecInstance& instance = {}) const;

  /// A part of them, on the host.
  std::vector<double> copy(Interval part) const;

private:
  struct Storage;
  std::unique_ptr<Storage> storage_;
};

}  // namespace squall::squaresum
