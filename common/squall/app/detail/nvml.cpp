// The names, arguments and constants here are those of NVML's documented C interface.

#include <squall/app/probe/counters.hpp>

#include <squall/runtime/detail/loaded_library.hpp>

#include <array>
#include <memory>

namespace squall {
namespace {

class Nvml : detail::LoadedLibrary {
public:
  Nvml(const std::string& library, const std::string& bus_id)
      : LoadedLibrary(library),
        started_(call("nvmlInit_v2")),
        found_(started_ && call("nvmlDeviceGetHandleByPciBusId_v2", bus_id.c_str(), &device_)) {}
  Nvml(const Nvml&) = delete;
  Nvml& operator=(const Nvml&) = delete;
  ~Nvml() {
    if (started_) call("nvmlShutdown");
  }

  bool found() const { return found_; }

  GpuDriver driver() const {
    if (!found_) return {};
    constexpr unsigned room = 96;
    std::array<char, room> version{};
    std::array<char, room> vbios{};
    unsigned gpus = 0;
    call("nvmlSystemGetDriverVersion", version.data(), room - 1);
    call("nvmlDeviceGetVbiosVersion", device_, vbios.data(), room - 1);
    call("nvmlDeviceGetCount_v2", &gpus);
    return {version.data(), vbios.data(), static_cast<int>(gpus)};
  }

  Counters read() const {
    constexpr int corrected = 0, uncorrected = 1, since_driver_load = 0, die = 0, processors = 1;
    Counters now;
    int ecc_mode = 0, after_restart = 0;
    now.ecc_is_off =
        call("nvmlDeviceGetEccMode", device_, &ecc_mode, &after_restart) && ecc_mode == 0;
    if (!now.ecc_is_off) {
      const char* const errors = "nvmlDeviceGetTotalEccErrors";
      now.corrected_errors = number<unsigned long long>(errors, 1, corrected, since_driver_load);
      now.uncorrected_errors =
          number<unsigned long long>(errors, 1, uncorrected, since_driver_load);
    }
    unsigned for_corrected = 0, for_uncorrected = 0, pending = 0, failed = 0;
    if (call("nvmlDeviceGetRemappedRows", device_, &for_corrected, &for_uncorrected, &pending,
             &failed)) {
      now.remapped_rows = for_corrected + for_uncorrected;
      now.remaps_pending = pending;
      now.remaps_failed = failed;
    }
    now.pcie_generation = number("nvmlDeviceGetCurrPcieLinkGeneration");
    now.pcie_width = number("nvmlDeviceGetCurrPcieLinkWidth");
    now.best_pcie_generation = number("nvmlDeviceGetMaxPcieLinkGeneration");
    now.best_pcie_width = number("nvmlDeviceGetMaxPcieLinkWidth");
    now.celsius = number("nvmlDeviceGetTemperature", 1, die);
    now.watts = number("nvmlDeviceGetPowerUsage", 1000);
    now.watts_allowed = number("nvmlDeviceGetEnforcedPowerLimit", 1000);
    now.joules = number<unsigned long long>("nvmlDeviceGetTotalEnergyConsumption", 1000);
    now.megahertz = number("nvmlDeviceGetClockInfo", 1, processors);
    std::array<unsigned, 2> busy{};  // per cent, for the processors and for the memory
    if (call("nvmlDeviceGetUtilizationRates", device_, busy.data()))
      now.utilization = busy[0] / 100.0;
    unsigned long long reasons = 0;
    if (call("nvmlDeviceGetCurrentClocksEventReasons", device_, &reasons) ||
        call("nvmlDeviceGetCurrentClocksThrottleReasons", device_, &reasons)) {  // its older name
      now.throttle_reasons = reasons;
    }
    return now;
  }

private:
  /// For the functions that take the device, some choices, and the address of one number.
  template <class T = unsigned, class... Choices>
  Counters::Reading number(const char* name, double divisor = 1, Choices... choices) const {
    T value = 0;
    if (!call(name, device_, choices..., &value)) return std::nullopt;
    return static_cast<double>(value) / divisor;
  }

  void* device_ = nullptr;
  bool started_;
  bool found_;
};

}  // namespace

CounterSource nvml_counters(const std::string& bus_id, const std::string& library) {
  const auto nvml = std::make_shared<const Nvml>(library, bus_id);
  if (!nvml->found()) return {};
  return [nvml] { return nvml->read(); };
}

GpuDriver nvml_driver(const std::string& bus_id, const std::string& library) {
  return Nvml(library, bus_id).driver();
}

}  // namespace squall
