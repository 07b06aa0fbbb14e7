#pragma once

#include <atomic>
#include <cstddef>
#include <string>
#include <tuple>
#include <vector>

namespace squall {

/// Where this process's kernels run.
struct DeviceInfo {
  std::string backend;  ///< Kokkos's name for the default execution space
  std::string model;    ///< of the GPU, or of the processor in a CPU build
  std::string bus_id;   ///< empty in a CPU build
  std::string host;
  std::vector<int> cores;  ///< on which the process's threads may run
  int threads = 1;         ///< on the host
  bool is_gpu = false;
  std::string instance{};  ///< tells apart the parts of a divided GPU, which share its bus id

  static auto members(auto& self) {
    return std::tie(self.backend, self.model, self.bus_id, self.host, self.cores, self.threads,
                    self.is_gpu, self.instance);
  }
};

/// Describes the default device. Kokkos must be running.
DeviceInfo device_info();

/// Bytes that can still be allocated on this host, within the job's control group.
std::size_t available_host_bytes();

/// The same, with the folder `root` standing in for the one that holds /proc and /sys.
std::size_t available_host_bytes(const std::string& root);

/// Bytes that can still be allocated on the default device. Kokkos must be running. If a SYCL
/// device does not say, this is its size less what the pool holds.
std::size_t available_device_bytes();

/// All the memory of the default device, or of the host in a build for CPUs.
std::size_t total_device_bytes();

namespace detail {
/// The device memory that the pool has taken from the system.
inline std::atomic<std::size_t> device_bytes_held = 0;
}  // namespace detail

/// Makes the GPU for this node-local rank current, for MPI libraries that look during MPI_Init.
/// Returns its number, or -1 if there is none to choose.
int choose_device(int local_rank);

/// The number of the GPU that Kokkos runs on, or -1 in a build for CPUs. Kokkos must be running.
int device_number();

/// Whether Kokkos has been started and not yet ended.
bool kokkos_is_running();

/// The kind of backend that the library was built for, in lower case, as in "cuda".
std::string backend_name();

/// Waits for the work queued on the default execution-space instance.
void fence_device();

/// "major.minor.patch" of the Kokkos that the library was built with.
std::string kokkos_version();

}  // namespace squall
