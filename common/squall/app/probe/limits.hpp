#pragma once

namespace squall {

/// Bytes read plus bytes written a second by this rank's device, copying between two arrays that
/// hold `bytes` together. It is the median of `repeats` timed batches.
double copy_bandwidth(double bytes, int repeats = 5);

/// Double-precision operations a second in independent chains of fused multiply-adds, each of
/// which counts as two.
double multiply_add_rate();

}  // namespace squall
