// A Kokkos tool that adds up the time of each kernel, for lesson 13. Kokkos loads the library that
// KOKKOS_TOOLS_LIBS names, and calls those of these functions that it finds. It fences before each.

#include <chrono>
#include <cstdint>
#include <cstdio>
#include <map>
#include <string>

namespace {

using Clock = std::chrono::steady_clock;

struct Total {
  long calls = 0;
  std::chrono::duration<double, std::milli> time{};
  Clock::time_point started;
};

std::map<std::string, Total> totals;
Total* running = nullptr;

void begin(const char* label) {
  running = &totals[label];
  running->started = Clock::now();
}

void end() {
  running->time += Clock::now() - running->started;
  ++running->calls;
}

}  // namespace

extern "C" {

void kokkosp_begin_parallel_for(const char* label, std::uint32_t, std::uint64_t*) { begin(label); }
void kokkosp_begin_parallel_reduce(const char* label, std::uint32_t, std::uint64_t*) {
  begin(label);
}
void kokkosp_begin_parallel_scan(const char* label, std::uint32_t, std::uint64_t*) { begin(label); }
void kokkosp_end_parallel_for(std::uint64_t) { end(); }
void kokkosp_end_parallel_reduce(std::uint64_t) { end(); }
void kokkosp_end_parallel_scan(std::uint64_t) { end(); }

void kokkosp_finalize_library() {
  for (const auto& [label, total] : totals)
    std::printf("%10.3f ms %7ld calls  %s\n", total.time.count(), total.calls, label.c_str());
}
}
