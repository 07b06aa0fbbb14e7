#include <squall/runtime/device.hpp>

#include <squall/runtime/error.hpp>
#include <squall/runtime/system_files.hpp>
#include <squall/runtime/traits.hpp>

#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <mutex>
#include <set>

namespace squall {
namespace {

/// OpenMP may pin each thread to a core of its own, so every thread is asked.
std::vector<int> allowed_cores() {
  std::set<int> cores;
#ifdef __linux__
  using Host = Kokkos::DefaultHostExecutionSpace;
  std::mutex mutex;
  const auto add_this_thread = [&](int) {
    cpu_set_t set;
    if (sched_getaffinity(0, sizeof set, &set) != 0) return;
    const std::scoped_lock lock(mutex);
    for (int core = 0; core < CPU_SETSIZE; ++core) {
      if (CPU_ISSET(core, &set)) cores.insert(core);
    }
  };
  const Kokkos::RangePolicy<Host> threads(0, Host().concurrency(), Kokkos::ChunkSize(1));
  Kokkos::parallel_for("squall::allowed_cores", threads, add_this_thread);
  Host().fence();
#endif
  return {cores.begin(), cores.end()};
}

void describe_gpu([[maybe_unused]] DeviceInfo& info) {
  [[maybe_unused]] std::array<char, 32> bus{};
#if defined(KOKKOS_ENABLE_CUDA)
  info.model = Kokkos::Cuda().cuda_device_prop().name;
  (void)cudaDeviceGetPCIBusId(bus.data(), bus.size(), Kokkos::Cuda().cuda_device());
  info.bus_id = bus.data();
  for (const unsigned char byte : Kokkos::Cuda().cuda_device_prop().uuid.bytes)
    info.instance += text(std::hex, byte >> 4, byte & 15);
#elif defined(KOKKOS_ENABLE_HIP)
  info.model = Kokkos::HIP().hip_device_prop().name;
  (void)hipDeviceGetPCIBusId(bus.data(), bus.size(), Kokkos::HIP().hip_device());
  info.bus_id = bus.data();
  hipUUID uuid{};  // It is text, and has no digits on a card without a serial number.
  if (hipDeviceGetUuid(&uuid, Kokkos::HIP().hip_device()) == hipSuccess &&
      std::ranges::all_of(uuid.bytes, [](unsigned char c) { return std::isxdigit(c) != 0; }))
    info.instance.assign(uuid.bytes, sizeof uuid.bytes);
#elif defined(KOKKOS_ENABLE_SYCL)
  const auto device = Kokkos::SYCL().sycl_queue().get_device();
  info.model = device.get_info<sycl::info::device::name>();
  info.is_gpu = !device.is_cpu();
  if (!info.is_gpu) info.threads = static_cast<int>(info.cores.size());
  if (info.is_gpu && device.has(sycl::aspect::ext_intel_device_info_uuid)) {
    // The tiles of one card share a bus id, but each has its own UUID.
    for (const int byte : device.get_info<sycl::ext::intel::info::device::uuid>()) {
      info.bus_id += text(std::hex, byte >> 4, byte & 15);
    }
  }
#endif
}

}  // namespace

DeviceInfo device_info() {
  DeviceInfo info;
  std::array<char, 256> host{};
  gethostname(host.data(), host.size() - 1);
  info.host = host.data();
  info.backend = DefaultExec::name();
  info.model = read_after("/proc/cpuinfo", "model name").value_or("CPU");
  info.cores = allowed_cores();
  info.threads = Kokkos::DefaultHostExecutionSpace().concurrency();
  info.is_gpu = ExecTraits<>::is_gpu;
  describe_gpu(info);
  return info;
}

std::size_t total_device_bytes() {
  [[maybe_unused]] std::size_t free = 0;
  std::size_t total = 0;
#if defined(KOKKOS_ENABLE_CUDA)
  require(cudaMemGetInfo(&free, &total) == cudaSuccess, "the GPU does not report its memory");
#elif defined(KOKKOS_ENABLE_HIP)
  require(hipMemGetInfo(&free, &total) == hipSuccess, "the GPU does not report its memory");
#elif defined(KOKKOS_ENABLE_SYCL)
  total = Kokkos::SYCL().sycl_queue().get_device().get_info<sycl::info::device::global_mem_size>();
#else
  total = static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
#endif
  return total;
}

std::size_t available_device_bytes() {
  [[maybe_unused]] std::size_t free = 0;
  [[maybe_unused]] std::size_t total = 0;
#if defined(KOKKOS_ENABLE_CUDA)
  require(cudaMemGetInfo(&free, &total) == cudaSuccess, "the GPU does not report its free memory");
  return free;
#elif defined(KOKKOS_ENABLE_HIP)
  require(hipMemGetInfo(&free, &total) == hipSuccess, "the GPU does not report its free memory");
  return free;
#elif defined(KOKKOS_ENABLE_SYCL)
  const sycl::device device = Kokkos::SYCL().sycl_queue().get_device();
  if (device.has(sycl::aspect::ext_intel_free_memory))
    return device.get_info<sycl::ext::intel::info::device::free_memory>();
  total = device.get_info<sycl::info::device::global_mem_size>();
  free = total - std::min(total, detail::device_bytes_held.load());
  return device.is_cpu() ? std::min(free, available_host_bytes()) : free;
#else
  return available_host_bytes();
#endif
}

int device_number() { return Kokkos::device_id(); }

int choose_device([[maybe_unused]] int local_rank) {
  [[maybe_unused]] int count = 0;
#if defined(KOKKOS_ENABLE_CUDA)
  if (cudaGetDeviceCount(&count) == cudaSuccess && count > 0 &&
      cudaSetDevice(local_rank % count) == cudaSuccess) {
    return local_rank % count;
  }
#elif defined(KOKKOS_ENABLE_HIP)
  if (hipGetDeviceCount(&count) == hipSuccess && count > 0 &&
      hipSetDevice(local_rank % count) == hipSuccess) {
    return local_rank % count;
  }
#endif
  return -1;
}

bool kokkos_is_running() { return Kokkos::is_initialized(); }

std::string backend_name() {
  constexpr std::array names{"serial", "openmp", "threads", "cuda", "hip", "sycl", "other"};
  return names[static_cast<std::size_t>(ExecTraits<>::backend)];
}

void fence_device() {
  static const std::string label = "squall::fence_device";
  DefaultExec().fence(label);
}

std::string kokkos_version() {
  return text(KOKKOS_VERSION_MAJOR, '.', KOKKOS_VERSION_MINOR, '.', KOKKOS_VERSION_PATCH);
}

}  // namespace squall
