#include <checks/watch.hpp>

#include <checks/trial.hpp>

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>

namespace squall::lesson {
namespace {

namespace tools = Kokkos::Tools::Experimental;
using Kokkos::Tools::SpaceHandle;

Activity seen;
Blocks guarded;
int device_depth = 0;  // kernels and copies that have begun and not ended

bool is_internal(std::string_view label) {
  // A kernel without a label is named after its function.
  if (label.starts_with("squall::lesson") || label.starts_with("squall::project")) return false;
  return label.starts_with("Kokkos::") || label.starts_with("squall::");
}

/// Sets the rights to the whole pages inside the guarded blocks.
void protect(int rights) {
  const auto page = static_cast<std::uintptr_t>(sysconf(_SC_PAGESIZE));
  for (const auto& [data, bytes] : guarded) {
    const auto address = reinterpret_cast<std::uintptr_t>(data);
    const std::uintptr_t first = (address / page + 1) * page;
    const std::uintptr_t end = (address + bytes) / page * page;
    if (first < end) mprotect(reinterpret_cast<void*>(first), end - first, rights);
  }
}

void enter_device() {
  if (device_depth++ == 0) protect(PROT_READ | PROT_WRITE);
}

void leave_device() {
  if (--device_depth == 0) protect(PROT_NONE);
}

void begin_kernel(const char* pattern, const char* label) {
  if (!is_internal(label)) seen.kernels.push_back({pattern, label, seen.open_regions});
  enter_device();
}

void end_kernel(std::uint64_t /*id*/) { leave_device(); }

/// Listens to Kokkos while it exists.
struct Listener {
  explicit Listener(const Blocks& device_only) {
    seen = {};
    device_depth = 0;
    guarded = ExecTraits<>::is_gpu ? Blocks{} : device_only;
    tools::set_begin_parallel_for_callback(
        [](auto label, auto, auto) { begin_kernel("for", label); });
    tools::set_begin_parallel_reduce_callback(
        [](auto label, auto, auto) { begin_kernel("reduce", label); });
    tools::set_begin_parallel_scan_callback(
        [](auto label, auto, auto) { begin_kernel("scan", label); });
    tools::set_end_parallel_for_callback(end_kernel);
    tools::set_end_parallel_reduce_callback(end_kernel);
    tools::set_end_parallel_scan_callback(end_kernel);
    tools::set_begin_deep_copy_callback([](SpaceHandle, const char*, const void*, SpaceHandle,
                                           const char*, const void*, std::uint64_t bytes) {
      seen.largest_copy = std::max<std::size_t>(seen.largest_copy, bytes);
      enter_device();
    });
    tools::set_end_deep_copy_callback(leave_device);
    tools::set_allocate_data_callback(
        [](SpaceHandle, const char* label, const void* data, std::uint64_t bytes) {
          if (bytes == 0 || is_internal(label)) return;
          ++seen.allocations;
          seen.alive[data] = bytes;
        });
    tools::set_deallocate_data_callback(
        [](SpaceHandle, const char*, const void* data, std::uint64_t) { seen.alive.erase(data); });
    tools::set_push_region_callback([](const char* name) { seen.open_regions.emplace_back(name); });
    tools::set_pop_region_callback([] {
      if (!seen.open_regions.empty()) seen.open_regions.pop_back();
    });
    if (!guarded.empty()) {
      if_it_crashes(
          "the host touched device memory, which stops a program on a GPU. Only a kernel or a "
          "deep_copy may touch it");
    }
    protect(PROT_NONE);
  }
  Listener(const Listener&) = delete;
  Listener& operator=(const Listener&) = delete;
  ~Listener() {
    tools::set_callbacks({});
    protect(PROT_READ | PROT_WRITE);
  }
};

}  // namespace

int Activity::count(const std::string& pattern) const {
  return static_cast<int>(std::count_if(kernels.begin(), kernels.end(), [&](const Kernel& kernel) {
    return kernel.pattern == pattern;
  }));
}

Activity watch(const std::function<void()>& work, const Blocks& device_only) {
  const Listener listener(device_only);
  work();
  return seen;
}

}  // namespace squall::lesson
