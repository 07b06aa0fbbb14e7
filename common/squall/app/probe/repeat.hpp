#pragma once

#include <squall/app/probe/limits.hpp>
#include <squall/app/report/spread.hpp>
#include <squall/comm/communicator.hpp>
#include <squall/math/median.hpp>
#include <squall/timer/timer.hpp>

#include <algorithm>

namespace squall {

/// The timings that time_batches() has taken.
struct Batches {
  std::int64_t count;                ///< of calls, in all the batches
  std::vector<double> seconds;       ///< of one call in each batch, on the slowest rank
  std::optional<double> launches{};  ///< of kernels in one call, on this rank

  /// The median over the batches.
  double seconds_each() const { return median(seconds); }
};

/// Adds the metrics `spread`, `samples` and `launches`.
inline void add_timings(Fields& metrics, const Batches& batches) {
  add_spread(metrics, batches.seconds);
  if (batches.launches) metrics.emplace_back("launches", *batches.launches);
}

/// Collective. Times `work` under the timer `label`, `repeats` times after a warm-up, in up to five
/// fenced batches. With `repeats` 0 it takes about half a second, and a longer call runs only once.
template <class Work>
Batches time_batches(const Communicator& comm, const std::string& label, std::int64_t repeats,
                     const Work& work) {
  const auto batch = [&](const std::string& name, std::int64_t count) {
    comm.barrier();
    const double seconds = timed(name, [&] {
      for (std::int64_t n = 0; n < count; ++n) work();
    });
    return comm.max(seconds) / static_cast<double>(count);
  };
  double first = 0;
  const auto launches = count_launches([&] { first = batch("first " + label, 1); });
  if (repeats == 0 && first > 0.5) return {1, {first}, launches};
  if (repeats == 0) repeats = static_cast<std::int64_t>(std::clamp(0.5 / first, 2.0, 200.0));

  const std::int64_t batches = std::min<std::int64_t>(repeats, 5);
  std::vector<double> seconds(batches);
  for (std::int64_t b = 0; b < batches; ++b) seconds[b] = batch(label, (repeats + b) / batches);
  return {repeats, seconds, launches};
}

/// How often time_repeated() has called its work, and how long that took.
struct Repeated {
  std::int64_t count;
  double seconds_each;  ///< the median over batches, of the slowest rank
};

/// The same, for a caller that needs only the median.
template <class Work>
Repeated time_repeated(const Communicator& comm, const std::string& label, std::int64_t repeats,
                       const Work& work) {
  const Batches batches = time_batches(comm, label, repeats, work);
  return {batches.count, batches.seconds_each()};
}

}  // namespace squall
