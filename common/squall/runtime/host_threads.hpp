#pragma once

#include <cstdint>
#include <functional>
#include <vector>

namespace squall {

/// How many threads for_each_on_host() uses: those of Kokkos's host backend. A build for GPUs often
/// has a serial one, and then takes up to 32 of the cores on which the process may run.
int host_threads();

/// Calls `task(n)` for each n below `count`, in any order and on those threads, and waits for all.
/// If any throw, this throws the error of the lowest such n. The caller needs no Kokkos header.
void for_each_on_host(std::int64_t count, const std::function<void(std::int64_t)>& task);

/// Lets the calling thread run on any of these cores. A new thread has the cores of the one that
/// starts it, which OpenMP may have bound to a single one.
void run_this_thread_on(const std::vector<int>& cores);

}  // namespace squall
