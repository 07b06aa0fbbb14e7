// The names, arguments and constants here are those of NVML's documented C interface.

#include <squall/app/probe/counters.hpp>

#include <squall/runtime/detail/loaded_library.hpp>

#include <algorithm>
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
    if (events_ != nullptr) call("nvmlEventSetFree", events_);
    if (started_) call("nvmlShutdown");
  }

  bool found() const { return found_; }

  /// From now on, read() counts the Xid events.
  void listen() {
    constexpr unsigned long long xid = 0x8;
    if (call("nvmlEventSetCreate", &events_) &&
        call("nvmlDeviceRegisterEvents", device_, xid, events_))
      xid_events_ = 0;
  }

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

  Counters read() {
    constexpr int corrected = 0, uncorrected = 1, since_driver_load = 0, ever = 1;
    constexpr int die = 0, processors = 1;
    Counters now;
    take_events();
    now.xid_events = xid_events_;
    now.last_xid = last_xid_;
    int ecc_mode = 0, after_restart = 0;
    now.ecc_is_off =
        call("nvmlDeviceGetEccMode", device_, &ecc_mode, &after_restart) && ecc_mode == 0;
    if (!now.ecc_is_off) {
      const char* const errors = "nvmlDeviceGetTotalEccErrors";
      now.corrected_errors = number<unsigned long long>(errors, 1, corrected, since_driver_load);
      now.uncorrected_errors =
          number<unsigned long long>(errors, 1, uncorrected, since_driver_load);
      now.lifetime_corrected_errors = number<unsigned long long>(errors, 1, corrected, ever);
      now.lifetime_uncorrected_errors = number<unsigned long long>(errors, 1, uncorrected, ever);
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
    now.watts_by_default = number("nvmlDeviceGetPowerManagementDefaultLimit", 1000);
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

  Counters read_links() const {
    constexpr unsigned most_links = 36;
    Counters now;
    for (unsigned link = 0; link < most_links; ++link) {
      const Counters::Reading state = number("nvmlDeviceGetNvLinkState", 1, link);
      if (!state) continue;
      now.nvlinks = now.nvlinks.value_or(0) + (state == 1 ? 1 : 0);
      for (const auto& [sum, counter, fields] :
           {std::tuple{&now.nvlink_recoveries, 1, std::array{162U, 215U}},
            std::tuple{&now.nvlink_errors, 3, std::array{163U, 208U}}}) {
        if (const auto count = link_count(link, counter, fields)) *sum = sum->value_or(0) + *count;
      }
    }
    return now;
  }

private:
  /// Older GPUs have a function for the counter. Hopper and Blackwell each have a field for it.
  Counters::Reading link_count(unsigned link, int counter, std::array<unsigned, 2> fields) const {
    struct Field {
      unsigned id, link;
      long long time = 0, latency = 0;
      int type = 0, status = 0;
      unsigned long long value = 0;
    };
    for (const unsigned id : fields) {
      Field field{id, link};
      if (call("nvmlDeviceGetFieldValues", device_, 1, &field) && field.status == 0)
        return static_cast<double>(field.value);
    }
    return number<unsigned long long>("nvmlDeviceGetNvLinkErrorCounter", 1, link, counter);
  }

  void take_events() {
    // A bad access, a program that is stopped or killed, and the video decoder.
    constexpr std::array<unsigned long long, 5> of_programs{13, 31, 43, 45, 68};
    struct {
      void* device;
      unsigned long long type, xid;
      unsigned gpu_instance, compute_instance;
    } event{};
    for (int taken = 0; xid_events_ && taken < 100; ++taken) {
      if (!call("nvmlEventSetWait_v2", events_, &event, 0U)) return;
      if (std::ranges::count(of_programs, event.xid) > 0) continue;
      ++*xid_events_;
      last_xid_ = static_cast<double>(event.xid);
    }
  }

  /// For the functions that take the device, some choices, and the address of one number.
  template <class T = unsigned, class... Choices>
  Counters::Reading number(const char* name, double divisor = 1, Choices... choices) const {
    T value = 0;
    if (!call(name, device_, choices..., &value)) return std::nullopt;
    return static_cast<double>(value) / divisor;
  }

  void* device_ = nullptr;
  void* events_ = nullptr;
  Counters::Reading xid_events_;
  Counters::Reading last_xid_;
  bool started_;
  bool found_;
};

}  // namespace

CounterSource nvml_counters(const std::string& bus_id, const std::string& library) {
  const auto nvml = std::make_shared<Nvml>(library, bus_id);
  if (!nvml->found()) return {};
  nvml->listen();
  return [nvml] { return nvml->read(); };
}

CounterSource nvlink_counters(const std::string& bus_id, const std::string& library) {
  const auto nvml = std::make_shared<const Nvml>(library, bus_id);
  if (!nvml->found()) return {};
  return [nvml] { return nvml->read_links(); };
}

GpuDriver nvml_driver(const std::string& bus_id, const std::string& library) {
  return Nvml(library, bus_id).driver();
}

}  // namespace squall
