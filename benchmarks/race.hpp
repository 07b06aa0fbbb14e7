#pragma once

#include <squall/math/median.hpp>
#include <squall/timer/timer.hpp>

#include <Kokkos_Core.hpp>

#include <cstdio>
#include <functional>
#include <vector>

namespace squall::benchmark {

struct Candidate {
  std::string name;
  std::function<void()> work;
};

/// Times the candidates in turns, nine batches each with a fence before each clock, so that all
/// meet the same noise. Returns each one's median time a call.
inline std::vector<double> time_in_turns(const std::vector<Candidate>& candidates, int batch) {
  constexpr int rounds = 9;
  std::vector<std::vector<double>> seconds(candidates.size());
  for (int round = -1; round < rounds; ++round) {
    for (std::size_t e = 0; e < candidates.size(); ++e) {
      Kokkos::fence();
      const Stopwatch watch;
      for (int call = 0; call < batch; ++call) candidates[e].work();
      Kokkos::fence();
      if (round >= 0) seconds[e].push_back(watch.seconds() / batch);
    }
  }
  std::vector<double> medians(candidates.size());
  for (std::size_t e = 0; e < candidates.size(); ++e) medians[e] = median(seconds[e]);
  return medians;
}

/// Prints those times, and their ratios to the first.
inline void race(const std::string& title, const std::vector<Candidate>& candidates, int batch) {
  const std::vector<double> seconds = time_in_turns(candidates, batch);
  std::printf("%s\n", title.c_str());
  for (std::size_t e = 0; e < candidates.size(); ++e) {
    std::printf("  %-28s %12.3f us %8.3f x\n", candidates[e].name.c_str(), 1e6 * seconds[e],
                seconds[e] / seconds[0]);
  }
  std::fflush(stdout);
}

}  // namespace squall::benchmark
