#pragma once

// Learns through Kokkos Tools what an answer does.

#include <cstddef>
#include <functional>
#include <map>
#include <string>
#include <vector>

namespace squall::lesson {

/// Blocks of memory: the bytes at each address.
using Blocks = std::map<const void*, std::size_t>;

/// What some code did. Kokkos's and Squall's own kernels and allocations are left out.
struct Activity {
  struct Kernel {
    std::string pattern;  ///< "for", "reduce" or "scan"
    std::string label;
    std::vector<std::string> regions;  ///< those that were open
  };

  std::vector<Kernel> kernels;
  int allocations = 0;
  Blocks alive;                  ///< the allocations that it did not free
  std::size_t largest_copy = 0;  ///< in bytes
  std::vector<std::string> open_regions;

  int count(const std::string& pattern) const;
};

/// Runs `work`. On a CPU, the blocks `device_only` behave meanwhile like a GPU's memory: to touch
/// them outside a kernel or a deep_copy ends the check.
Activity watch(const std::function<void()>& work, const Blocks& device_only = {});

}  // namespace squall::lesson
