// The names, arguments and constants here are those of AMD SMI's documented C interface.

#include <squall/app/probe/counters.hpp>

#include <squall/runtime/detail/loaded_library.hpp>

#include <memory>
#include <sstream>

namespace squall {
namespace {

/// The domain, bus, device and function of a bus id, in 48, 8, 5 and 3 bits.
std::uint64_t packed_address(const std::string& bus_id) {
  std::uint64_t domain = 0, bus = 0, device = 0, function = 0;
  char mark = 0;
  std::istringstream(bus_id) >> std::hex >> domain >> mark >> bus >> mark >> device >> mark >>
      function;
  return domain << 16 | bus << 8 | device << 3 | function;
}

class AmdSmi : detail::LoadedLibrary {
public:
  AmdSmi(const std::string& library, const std::string& bus_id)
      : LoadedLibrary(library),
        started_(call("amdsmi_init", only_gpus)),
        found_(started_ &&
               call("amdsmi_get_processor_handle_from_bdf", packed_address(bus_id), &device_)) {}
  AmdSmi(const AmdSmi&) = delete;
  AmdSmi& operator=(const AmdSmi&) = delete;
  ~AmdSmi() {
    if (started_) call("amdsmi_shut_down");
  }

  bool found() const { return found_; }

  Counters read() const {
    Counters now;
    std::uint64_t count = 0, time = 0;
    float microjoules_each = 0;
    if (call("amdsmi_get_energy_count", device_, &count, &microjoules_each, &time))
      now.joules = static_cast<double>(count) * microjoules_each / 1e6;
    return now;
  }

private:
  static constexpr std::uint64_t only_gpus = 2;

  void* device_ = nullptr;
  bool started_;
  bool found_;
};

}  // namespace

CounterSource amd_smi_counters(const std::string& bus_id, const std::string& library) {
  const auto smi = std::make_shared<const AmdSmi>(library, bus_id);
  if (!smi->found()) return {};
  return [smi] { return smi->read(); };
}

}  // namespace squall
