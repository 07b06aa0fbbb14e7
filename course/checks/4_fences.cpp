#include <checks/trial.hpp>

#include <4_fences.hpp>

#include <optional>
#include <thread>

namespace squall::lesson {

/// The times at which things happened around the work. A GPU's queue is imitated: the first fence
/// before the work, and the first one after it, wait for a while.
struct Timeline {
  static constexpr double wait = 0.03;
  Stopwatch clock;
  std::optional<double> queue_emptied, work_began, work_done;
  int calls = 0;

  void fence() {
    std::optional<double>& ended = work_began ? work_done : queue_emptied;
    if (ended) return;
    std::this_thread::sleep_for(std::chrono::duration<double>(wait));
    ended = clock.seconds();
  }
};

void check_fences(Dice& /*dice*/) {
  static Timeline times;
  constexpr double slack = Timeline::wait / 10;
  for (int round = 0; round < 3; ++round) {
    times = {};
    Kokkos::Tools::Experimental::set_begin_fence_callback([](auto, auto, auto) { times.fence(); });
    const double seconds = seconds_of([] {
      ++times.calls;
      times.work_began = times.clock.seconds();
    });
    const double returned = times.clock.seconds();
    Kokkos::Tools::Experimental::set_begin_fence_callback(nullptr);
    require(times.calls == 1, "the work must be called once");
    require(times.work_done.has_value(), "no fence follows the work, so only its launch is timed");
    require(times.queue_emptied.has_value(),
            "no fence precedes the work, so kernels from earlier are timed too");
    require(seconds > *times.work_done - *times.work_began - slack,
            "the clock was read before the fence that waits for the work");
    require(seconds < returned - *times.queue_emptied + slack,
            "the clock was started before the fence that waits for earlier kernels");
  }
}

const bool has_fences = add_check(4, check_fences);

}  // namespace squall::lesson
