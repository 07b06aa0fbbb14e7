// The counters that Linux's drivers offer as small text files.

#include <squall/app/probe/counters.hpp>

#include <squall/app/detail/sysfs.hpp>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <fstream>

namespace squall {
namespace {

using namespace sysfs_files;

/// The first generations have 2.5, 5 and 8 gigatransfers a second, and each later one doubles that.
Reading pcie_generation_in(const Path& path) {
  const Reading speed = number_in(path);
  if (!speed || *speed <= 0) return std::nullopt;
  return *speed < 8 ? std::round(*speed / 2.5) : std::round(std::log2(*speed));
}

Reading least_of(Reading own, Reading other) { return own && other ? std::min(own, other) : own; }

/// Each block of the chip has the file BLOCK_err_count, or with ACA the file aca_BLOCK.
void read_errors(const Path& ras, Counters& now) {
  for (const Path& file : entries_of(ras)) {
    const std::string name = file.filename();
    if (!name.ends_with("_err_count") && !name.starts_with("aca_")) continue;
    const std::string block =
        name.starts_with("aca_") ? name.substr(4) : name.substr(0, name.rfind("_err_count"));
    Reading& lost = block == "umc"         ? now.uncorrected_errors
                    : block == "xgmi_wafl" ? now.link_errors
                                           : now.chip_errors;
    std::ifstream counts(file);
    std::string kind;
    for (double count = 0; counts >> kind >> count;) {
      // A deferred error has spoilt data that nothing has read yet.
      if (kind == "ue:" || kind == "de:") add_to(lost, count);
      if (kind == "ce:" && block == "umc") add_to(now.corrected_errors, count);
    }
  }
  // Each line is a page, and ends in a letter for its state.
  std::ifstream pages(ras / "gpu_vram_bad_pages");
  if (pages) now.remapped_rows = now.remaps_pending = now.remaps_failed = 0;
  for (std::string word; pages >> word;) {
    if (word == "R") add_to(now.remapped_rows, 1);
    if (word == "P") add_to(now.remaps_pending, 1);
    if (word == "F") add_to(now.remaps_failed, 1);
  }
}

/// A discrete GPU sits behind a switch of its own, and the top of that faces the slot.
void read_link(const Path& gpu, Counters& now) {
  Path port = gpu;
  while (line_in(port.parent_path() / "vendor") == "0x1002") port = port.parent_path();
  const Path slot = port.parent_path();
  now.pcie_generation = pcie_generation_in(port / "current_link_speed");
  now.pcie_width = number_in(port / "current_link_width");
  now.best_pcie_generation = least_of(pcie_generation_in(port / "max_link_speed"),
                                      pcie_generation_in(slot / "max_link_speed"));
  now.best_pcie_width =
      least_of(number_in(port / "max_link_width"), number_in(slot / "max_link_width"));
}

Counters read_amdgpu(const Path& gpu, const CounterSource& smi) {
  Counters now = smi ? smi() : Counters{};
  read_errors(gpu / "ras", now);
  read_link(gpu, now);
  now.utilization = number_in(gpu / "gpu_busy_percent", 100);
  for (const Path& sensors : entries_of(gpu / "hwmon")) {
    // Models differ in which sensors they have. An empty reading is less than any other.
    now.celsius =
        std::max(number_in(sensors / "temp1_input", 1e3), number_in(sensors / "temp2_input", 1e3));
    now.watts = std::max(number_in(sensors / "power1_average", 1e6),
                         number_in(sensors / "power1_input", 1e6));
    now.watts_allowed = number_in(sensors / "power1_cap", 1e6);
    now.watts_by_default = number_in(sensors / "power1_cap_default", 1e6);
    now.megahertz = number_in(sensors / "freq1_input", 1e6);
  }
  if (!(now.watts > 0)) {
    const std::string model = line_in(gpu / "device");
    now.watts.reset();
    now.is_metered_elsewhere = model == "0x7408" || model == "0x740c";  // the MI250X and MI250
  }
  return now;
}

/// The GPU's own folder, or an empty path if amdgpu does not drive it.
Path amdgpu_folder(std::string bus_id, const std::string& sysfs) {
  for (char& letter : bus_id)
    letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  const Path gpu = Path(sysfs) / "bus/pci/devices" / bus_id;
  std::error_code absent;
  if (std::filesystem::read_symlink(gpu / "driver", absent).filename() != "amdgpu") return {};
  return std::filesystem::canonical(gpu, absent);
}

Counters read_edac(const Path& controllers) {
  Counters now;
  for (const Path& controller : entries_of(controllers)) {
    add_to(now.host_corrected_errors, number_in(controller / "ce_count"));
    add_to(now.host_uncorrected_errors, number_in(controller / "ue_count"));
  }
  return now;
}

}  // namespace

CounterSource amdgpu_counters(const std::string& bus_id, const std::string& sysfs,
                              const std::string& smi_library) {
  const Path gpu = amdgpu_folder(bus_id, sysfs);
  if (gpu.empty()) return {};
  return [gpu, smi = amd_smi_counters(bus_id, smi_library)] { return read_amdgpu(gpu, smi); };
}

GpuDriver amdgpu_driver(const std::string& bus_id, const std::string& sysfs) {
  const Path gpu = amdgpu_folder(bus_id, sysfs);
  if (gpu.empty()) return {};
  // The driver that comes with the kernel has no version of its own.
  GpuDriver driver{line_in(Path(sysfs) / "module/amdgpu/version"), line_in(gpu / "vbios_version")};
  for (const Path& entry : entries_of(Path(sysfs) / "bus/pci/drivers/amdgpu"))
    driver.gpus += entry.filename().string().find(':') != std::string::npos ? 1 : 0;
  return driver;
}

CounterSource edac_counters(const std::string& sysfs) {
  const Path controllers = Path(sysfs) / "devices/system/edac/mc";
  if (!read_edac(controllers).host_uncorrected_errors) return {};
  return [controllers] { return read_edac(controllers); };
}

}  // namespace squall
