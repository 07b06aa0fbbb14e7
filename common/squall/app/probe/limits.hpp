#pragma once

#include <squall/app/probe/traffic.hpp>

#include <functional>
#include <memory>
#include <optional>

namespace squall {

/// Bytes read plus bytes written a second by this rank's device, copying between two arrays that
/// hold `bytes` together. It is the median of `repeats` timed batches.
double copy_bandwidth(double bytes, int repeats = 5);

/// Device memory on which to find the most bandwidth that a kernel could have.
class BandwidthProbe {
public:
  /// Allocates so many bytes.
  explicit BandwidthProbe(double bytes);

  /// Bytes a second in the fastest of the batches that fill `seconds`, of which there are at least
  /// three. It works on `bytes` of its memory, or on all if that is less.
  double best(Access access, double bytes, double seconds) const;

private:
  struct Memory;
  std::shared_ptr<Memory> memory_;
};

/// Double-precision operations a second in independent chains of fused multiply-adds, each of
/// which counts as two.
double multiply_add_rate();

/// The time that a kernel takes if it has next to no work, and follows others like it.
double launch_seconds();

/// Calls `work`, and returns the number of kernels that it has launched. Each of those is fenced.
/// They cannot be counted while a profiler is loaded.
std::optional<double> count_launches(const std::function<void()>& work);

}  // namespace squall
