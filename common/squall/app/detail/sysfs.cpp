// The counters that Linux's drivers offer as small text files.

#include <squall/app/detail/counters.hpp>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <fstream>

namespace squall {
namespace {

using Path = std::filesystem::path;
using Reading = Counters::Reading;

/// The number at the start of a file, or the one after the word `key`.
Reading number_in(const Path& path, double divisor = 1, const std::string& key = "") {
  std::ifstream file(path);
  for (std::string word; word != key && file >> word;) {
  }
  double number = 0;
  return file >> number ? Reading(number / divisor) : std::nullopt;
}

std::vector<Path> entries_of(const Path& folder) {
  std::error_code absent;
  return {std::filesystem::directory_iterator(folder, absent), {}};
}

void add_to(Reading& sum, Reading term) {
  if (term) sum = sum.value_or(0) + *term;
}

/// The first generations have 2.5, 5 and 8 gigatransfers a second, and each later one doubles that.
Reading pcie_generation_in(const Path& path) {
  const Reading speed = number_in(path);
  if (!speed || *speed <= 0) return std::nullopt;
  return *speed < 8 ? std::round(*speed / 2.5) : std::round(std::log2(*speed));
}

Reading least_of(Reading own, Reading other) { return own && other ? std::min(own, other) : own; }

void read_memory_errors(const Path& ras, Counters& now) {
  for (const Path& file : entries_of(ras)) {
    if (!file.string().ends_with("_err_count")) continue;
    add_to(now.corrected_errors, number_in(file, 1, "ce:"));
    add_to(now.uncorrected_errors, number_in(file, 1, "ue:"));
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

Counters read_amdgpu(const Path& gpu) {
  Counters now;
  read_memory_errors(gpu / "ras", now);
  const Path bridge = gpu / "..";
  now.pcie_generation = pcie_generation_in(gpu / "current_link_speed");
  now.pcie_width = number_in(gpu / "current_link_width");
  now.best_pcie_generation = least_of(pcie_generation_in(gpu / "max_link_speed"),
                                      pcie_generation_in(bridge / "max_link_speed"));
  now.best_pcie_width =
      least_of(number_in(gpu / "max_link_width"), number_in(bridge / "max_link_width"));
  now.utilization = number_in(gpu / "gpu_busy_percent", 100);
  for (const Path& sensors : entries_of(gpu / "hwmon")) {
    // Models differ in which sensors they have. An empty reading is less than any other.
    now.celsius =
        std::max(number_in(sensors / "temp1_input", 1e3), number_in(sensors / "temp2_input", 1e3));
    now.watts = std::max(number_in(sensors / "power1_average", 1e6),
                         number_in(sensors / "power1_input", 1e6));
    now.watts_allowed = number_in(sensors / "power1_cap", 1e6);
    now.joules = number_in(sensors / "energy1_input", 1e6);
    now.megahertz = number_in(sensors / "freq1_input", 1e6);
  }
  return now;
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

CounterSource amdgpu_counters(const std::string& bus_id, const std::string& sysfs) {
  std::string name = bus_id;
  for (char& letter : name)
    letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  const Path gpu = Path(sysfs) / "bus/pci/devices" / name;
  std::error_code absent;
  if (std::filesystem::read_symlink(gpu / "driver", absent).filename() != "amdgpu") return {};
  return [gpu] { return read_amdgpu(gpu); };
}

CounterSource edac_counters(const std::string& sysfs) {
  const Path controllers = Path(sysfs) / "devices/system/edac/mc";
  if (!read_edac(controllers).host_uncorrected_errors) return {};
  return [controllers] { return read_edac(controllers); };
}

}  // namespace squall
