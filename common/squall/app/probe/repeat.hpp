#pragma once

#include <squall/comm/communicator.hpp>
#include <squall/math/median.hpp>
#include <squall/timer/timer.hpp>

#include <algorithm>

namespace squall {

struct Repeated {
  std::int64_t count;
  double seconds_each;  ///< the median over batches, of the slowest rank
};

/// Collective. Times `work` under the timer `label`, `repeats` times after a warm-up, in up to five
/// fenced batches. With `repeats` 0 it takes about half a second, and a longer call runs only once.
template <class Work>
Repeated time_repeated(const Communicator& comm, const std::string& label, std::int64_t repeats,
                       const Work& work) {
  const auto batch = [&](const std::string& name, std::int64_t count) {
    comm.barrier();
    const double seconds = timed(name, [&] {
      for (std::int64_t n = 0; n < count; ++n) work();
    });
    return comm.max(seconds) / static_cast<double>(count);
  };
  const double first = batch("first " + label, 1);
  if (repeats == 0 && first > 0.5) return {1, first};
  if (repeats == 0) repeats = static_cast<std::int64_t>(std::min(0.5 / first, 200.0));

  const std::int64_t batches = std::min<std::int64_t>(repeats, 5);
  std::vector<double> seconds(batches);
  for (std::int64_t b = 0; b < batches; ++b) seconds[b] = batch(label, (repeats + b) / batches);
  return {repeats, median(seconds)};
}

}  // namespace squall
