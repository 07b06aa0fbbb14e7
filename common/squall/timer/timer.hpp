#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <iosfwd>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

namespace squall {

/// Whether a timer waits for the device before it reads the clock.
enum class Fence : std::uint8_t { yes, no };

/// Starts a timer inside the one that is running, and opens a Kokkos Tools region of that name.
void timer_start(std::string_view label, Fence fence = Fence::yes);

/// Stops the innermost timer. Throws, naming both labels, if that is not `label`.
void timer_stop(std::string_view label, Fence fence = Fence::yes);

// Seconds, over every call path that ends in `label`. They throw if no such timer has stopped.
double timer_get_last_duration(std::string_view label);
double timer_get_accumulated_duration(std::string_view label);
double timer_get_min_duration(std::string_view label);
double timer_get_max_duration(std::string_view label);
std::size_t timer_get_count(std::string_view label);

/// Prints the tree of timers. finalize() does so too.
void timer_print();
void timer_print(std::ostream& stream);

/// The tree as a JSON list of {path, count, seconds, min, max}.
std::string timer_json();

/// Forgets every timer that is not running.
void timer_reset();

/// The calls of one timer along one call path.
struct TimerRecord {
  std::vector<std::string> path;  ///< outermost label first
  std::size_t count = 0;
  double seconds = 0;
  double min = 0;
  double max = 0;

  static auto members(auto& self) {
    return std::tie(self.path, self.count, self.seconds, self.min, self.max);
  }
};

/// The tree, each parent before its children.
std::vector<TimerRecord> timer_records();

/// Times its own lifetime.
class ScopedTimer {
public:
  /// Starts the timer, as timer_start() does.
  explicit ScopedTimer(std::string_view label, Fence fence = Fence::yes);
  ScopedTimer(const ScopedTimer&) = delete;
  ScopedTimer& operator=(const ScopedTimer&) = delete;
  ~ScopedTimer();

private:
  std::size_t depth_;
  Fence fence_;
};

/// Wall-clock seconds since it was made. It does not fence.
class Stopwatch {
public:
  /// The seconds so far.
  double seconds() const {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
  }

private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

/// Runs `work` under the timer `label`, with a fence before each clock, and returns its seconds.
template <class Work> double timed(std::string_view label, const Work& work) {
  Stopwatch watch;
  {
    const ScopedTimer timer(label);
    watch = {};
    work();
  }
  return watch.seconds();
}

}  // namespace squall
