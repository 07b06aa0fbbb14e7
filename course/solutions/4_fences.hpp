#pragma once

#include <squall/squall.hpp>

namespace squall::lesson {

/// Return the seconds that `work` takes, and nothing but `work`. It queues kernels.
template <class Work> double seconds_of(const Work& work) {
  Kokkos::fence("lesson::before");
  const Stopwatch watch;
  work();
  Kokkos::fence("lesson::after");
  return watch.seconds();
}

}  // namespace squall::lesson
