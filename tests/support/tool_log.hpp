#pragma once

#include <Kokkos_Core.hpp>

#include <set>
#include <string>
#include <vector>

namespace squall::test {

/// Records what Kokkos Tools is told while it exists.
class ToolLog {
public:
  static inline std::vector<std::string> allocations, releases, kernels, regions, fences;
  /// The instances on which the kernels were queued.
  static inline std::set<std::uint32_t> instances;

  ToolLog() {
    namespace tools = Kokkos::Tools::Experimental;
    allocations = releases = kernels = regions = fences = {};
    instances = {};
    const auto kernel = [](const char* label, std::uint32_t instance, std::uint64_t*) {
      kernels.emplace_back(label);
      instances.insert(instance);
    };
    tools::set_begin_fence_callback(
        [](const char* label, std::uint32_t, std::uint64_t*) { fences.emplace_back(label); });
    tools::set_begin_parallel_for_callback(kernel);
    tools::set_begin_parallel_reduce_callback(kernel);
    tools::set_push_region_callback([](const char* label) { regions.emplace_back(label); });
    tools::set_allocate_data_callback(
        [](Kokkos::Tools::SpaceHandle, const char* label, const void*, std::uint64_t bytes) {
          // Kokkos 4.7 announces zero bytes of scratch for each CUDA team launch. Under SYCL, it
          // grows a ring of buffers for the arguments of kernels.
          if (bytes > 0 && label != std::string_view("Kokkos::SYCL::USMObjectMem"))
            allocations.emplace_back(label);
        });
    tools::set_deallocate_data_callback([](Kokkos::Tools::SpaceHandle, const char* label,
                                           const void*,
                                           std::uint64_t) { releases.emplace_back(label); });
  }
  ToolLog(const ToolLog&) = delete;
  ToolLog& operator=(const ToolLog&) = delete;
  ~ToolLog() { Kokkos::Tools::Experimental::set_callbacks({}); }

  static bool all_ran_on(const Kokkos::DefaultExecutionSpace& exec) {
    return instances == std::set{Kokkos::Tools::Experimental::device_id(exec)};
  }
};

/// An instance other than the default one. Only on a GPU does Kokkos Tools tell the two apart.
inline Kokkos::DefaultExecutionSpace second_instance() {
  return Kokkos::Experimental::partition_space(Kokkos::DefaultExecutionSpace(),
                                               std::vector<int>{1})[0];
}

}  // namespace squall::test
