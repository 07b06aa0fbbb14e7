#pragma once

#include <squall/runtime/device.hpp>

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace squall {

/// What the hardware says of itself at one moment. A value that it does not offer is left empty.
struct Counters {
  /// One value, if it is offered.
  using Reading = std::optional<double>;

  // Errors in the GPU's memory, since its driver was loaded.
  Reading corrected_errors;
  Reading uncorrected_errors;
  bool ecc_is_off = false;  ///< and so there are no such counts
  // The same over the GPU's whole life, where it keeps them.
  Reading lifetime_corrected_errors;
  Reading lifetime_uncorrected_errors;
  // The faults that NVIDIA's driver has announced since the source was made, and the last one's
  // number. Those that a faulty program causes are left out.
  Reading xid_events;
  Reading last_xid;
  // The NVLinks that are up, how often they had to be trained again, and their damaged packets.
  Reading nvlinks;
  Reading nvlink_recoveries;
  Reading nvlink_errors;
  // Errors that could not be corrected in the links between GPUs, and in other parts of the chip.
  Reading link_errors;
  Reading chip_errors;
  // Rows or pages of that memory which have been replaced, wait for a reset, or could not be.
  Reading remapped_rows;
  Reading remaps_pending;
  Reading remaps_failed;
  // The GPU's link, and the best that the GPU and its slot allow. An idle link slows down.
  Reading pcie_generation;
  Reading pcie_width;
  Reading best_pcie_generation;
  Reading best_pcie_width;

  Reading celsius;
  Reading watts;
  Reading watts_allowed;
  Reading watts_by_default;  ///< the limit with which the GPU was shipped
  Reading megahertz;
  Reading utilization;  ///< the share of the time in which a kernel runs
  /// Why the GPU's clock is held down, as a sum of the bits below.
  std::optional<std::uint64_t> throttle_reasons;

  // Errors in the host's memory, since it was started.
  Reading host_corrected_errors;
  Reading host_uncorrected_errors;
  // The host's InfiniBand and RoCE ports that are up, and the sum of their bits a second. Then how
  // often any of its ports has lost its link, and the errors on their cables.
  Reading ports;
  Reading port_bits_per_second;
  Reading port_losses;
  Reading port_errors;

  Reading joules;  ///< that the GPU has used since its driver was loaded
  /// It is the second die of a card, whose first reports the power and the energy of both.
  bool is_metered_elsewhere = false;

  // The bits of `throttle_reasons`.
  static constexpr std::uint64_t power_cap = 0x4;
  static constexpr std::uint64_t hardware_slowdown = 0x8;
  static constexpr std::uint64_t too_hot = 0x20 | 0x40;
  static constexpr std::uint64_t power_brake = 0x80;
};

/// The name under which NVIDIA's driver installs NVML.
inline constexpr const char* nvml_library = "libnvidia-ml.so.1";

/// Reads the present values. It changes no setting. It is empty if its source is absent.
using CounterSource = std::function<Counters()>;

/// An NVIDIA GPU, through NVML. The library is loaded now, so a build does not need it.
CounterSource nvml_counters(const std::string& bus_id, const std::string& library = nvml_library);

/// The NVLinks of that GPU, which take much longer to read.
CounterSource nvlink_counters(const std::string& bus_id, const std::string& library = nvml_library);

/// The energy of an AMD GPU, through AMD's SMI library, which is loaded now too.
CounterSource amd_smi_counters(const std::string& bus_id, const std::string& library);

/// An AMD GPU, through the files of the amdgpu driver and that library.
CounterSource amdgpu_counters(const std::string& bus_id, const std::string& sysfs = "/sys",
                              const std::string& smi_library = "libamd_smi.so");

/// The host's memory, through the files of Linux's EDAC drivers.
CounterSource edac_counters(const std::string& sysfs = "/sys");

/// The host's InfiniBand and RoCE ports, through the files of their drivers.
CounterSource infiniband_counters(const std::string& sysfs = "/sys");

/// The bits a second of each such port that is up. Without any, those of the Ethernet ports.
std::vector<double> port_speeds(const std::string& sysfs = "/sys");

/// Whether the host has an adapter that can send without TCP, even if its ports are down.
bool has_rdma_adapter(const std::string& sysfs = "/sys");

/// The bytes that have arrived so far on all the TCP connections that this process has open.
double tcp_bytes_received();

/// Whichever of the two sources knows this GPU.
inline CounterSource gpu_counters(const DeviceInfo& device) {
  if (device.bus_id.empty()) return {};
  const CounterSource nvidia = nvml_counters(device.bus_id);
  return nvidia ? nvidia : amdgpu_counters(device.bus_id);
}

/// What a GPU's driver says that does not change during a run. What it does not say is empty.
struct GpuDriver {
  std::string version;
  std::string vbios;
  int gpus = 0;  ///< in the whole host
};

// These ask the driver of an NVIDIA GPU, and of an AMD GPU.
GpuDriver nvml_driver(const std::string& bus_id, const std::string& library = nvml_library);
GpuDriver amdgpu_driver(const std::string& bus_id, const std::string& sysfs = "/sys");

}  // namespace squall
