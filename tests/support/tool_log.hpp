#pragma once

#include <Kokkos_Core.hpp>

#include <string>
#include <vector>

namespace squall::test {

/// Records what Kokkos Tools is told while it exists.
class ToolLog {
public:
  static inline std::vector<std::string> allocations, releases, kernels, regions;

  ToolLog() {
    namespace tools = Kokkos::Tools::Experimental;
    allocations = releases = kernels = regions = {};
    const auto kernel = [](const char* label, std::uint32_t, std::uint64_t*) {
      kernels.emplace_back(label);
    };
    tools::set_begin_parallel_for_callback(kernel);
    tools::set_begin_parallel_reduce_callback(kernel);
    tools::set_push_region_callback([](const char* label) { regions.emplace_back(label); });
    tools::set_allocate_data_callback(
        [](Kokkos::Tools::SpaceHandle, const char* label, const void*, std::uint64_t bytes) {
          // Kokkos 4.7 announces zero bytes of scratch for each CUDA team launch.
          if (bytes > 0) allocations.emplace_back(label);
        });
    tools::set_deallocate_data_callback([](Kokkos::Tools::SpaceHandle, const char* label,
                                           const void*,
                                           std::uint64_t) { releases.emplace_back(label); });
  }
  ToolLog(const ToolLog&) = delete;
  ToolLog& operator=(const ToolLog&) = delete;
  ~ToolLog() { Kokkos::Tools::Experimental::set_callbacks({}); }
};

}  // namespace squall::test
