#pragma once

#include <squall/runtime/device.hpp>

#include <cstdint>
#include <functional>
#include <optional>
#include <string>

namespace squall {

/// What the hardware says of itself at one moment. A value that it does not offer is left empty.
struct Counters {
  using Reading = std::optional<double>;

  // Errors in the GPU's memory, since its driver was loaded.
  Reading corrected_errors;
  Reading uncorrected_errors;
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
  Reading megahertz;
  Reading utilization;  ///< the share of the time in which a kernel runs
  /// Why the GPU's clock is held down, as a sum of the bits below.
  std::optional<std::uint64_t> throttle_reasons;

  // Errors in the host's memory, since it was started.
  Reading host_corrected_errors;
  Reading host_uncorrected_errors;

  Reading joules;  ///< that the GPU has used since its driver was loaded

  static constexpr std::uint64_t power_cap = 0x4;
  static constexpr std::uint64_t hardware_slowdown = 0x8;
  static constexpr std::uint64_t too_hot = 0x20 | 0x40;
  static constexpr std::uint64_t power_brake = 0x80;
};

/// Reads the present values. It changes no setting. It is empty if its source is absent.
using CounterSource = std::function<Counters()>;

/// An NVIDIA GPU, through NVML. The library is loaded now, so a build does not need it.
CounterSource nvml_counters(const std::string& bus_id,
                            const std::string& library = "libnvidia-ml.so.1");

/// An AMD GPU, through the files of the amdgpu driver.
CounterSource amdgpu_counters(const std::string& bus_id, const std::string& sysfs = "/sys");

/// The host's memory, through the files of Linux's EDAC drivers.
CounterSource edac_counters(const std::string& sysfs = "/sys");

/// Whichever of the two sources knows this GPU.
inline CounterSource gpu_counters(const DeviceInfo& device) {
  if (device.bus_id.empty()) return {};
  const CounterSource nvidia = nvml_counters(device.bus_id);
  return nvidia ? nvidia : amdgpu_counters(device.bus_id);
}

}  // namespace squall
