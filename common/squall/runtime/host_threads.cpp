#include <squall/runtime/host_threads.hpp>

#include <squall/runtime/device.hpp>
#include <squall/runtime/traits.hpp>

#include <sched.h>

#include <algorithm>
#include <atomic>
#include <future>

namespace squall {

int host_threads() {
  if (!Kokkos::is_initialized()) return 1;
  const int threads = Kokkos::DefaultHostExecutionSpace().concurrency();
  if (threads > 1 || !ExecTraits<>::is_gpu) return threads;
  static const int cores = std::clamp(static_cast<int>(device_info().cores.size()), 1, 32);
  return cores;
}

void for_each_on_host(std::int64_t count, const std::function<void(std::int64_t)>& task) {
  std::vector<std::exception_ptr> errors(count);
  std::atomic<std::int64_t> next = 0;
  const auto work = [&](int /*thread*/) {
    for (std::int64_t n = next++; n < count; n = next++) {
      try {
        task(n);
      } catch (...) {
        errors[n] = std::current_exception();
      }
    }
  };

  using Host = Kokkos::DefaultHostExecutionSpace;
  const auto threads = static_cast<int>(std::min<std::int64_t>(count, host_threads()));
  if (threads > 1 && Host().concurrency() > 1) {
    const Kokkos::RangePolicy<Host> policy(0, threads, Kokkos::ChunkSize(1));
    Kokkos::parallel_for("squall::for_each_on_host", policy, work);
    Host().fence("squall::for_each_on_host");
  } else {
    std::vector<std::future<void>> helpers;  // Each one is waited for as it is destroyed.
    for (int thread = 1; thread < threads; ++thread)
      helpers.push_back(std::async(std::launch::async, work, thread));
    work(0);
  }
  for (const std::exception_ptr& error : errors) {
    if (error) std::rethrow_exception(error);
  }
}

void run_this_thread_on([[maybe_unused]] const std::vector<int>& cores) {
#ifdef __linux__
  cpu_set_t set;
  CPU_ZERO(&set);
  for (const int core : cores) CPU_SET(core, &set);
  if (!cores.empty()) sched_setaffinity(0, sizeof(set), &set);
#endif
}

}  // namespace squall
