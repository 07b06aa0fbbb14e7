#include <squall/app/detail/counters.hpp>

#include <support/testing.hpp>

#include <fstream>

namespace squall::test {
namespace {

TEST(Counters, ComeFromNvmlIfItIsThereAndKnowsTheGpu) {
  EXPECT_FALSE(nvml_counters("0000:4A:00.0", "libabsent.so"));
  EXPECT_FALSE(nvml_counters("0000:01:00.0", SQUALL_FAKE_NVML));
  const Counters now = nvml_counters("0000:4A:00.0", SQUALL_FAKE_NVML)();
  EXPECT_THAT((std::vector{now.corrected_errors, now.uncorrected_errors, now.remapped_rows,
                           now.remaps_pending, now.remaps_failed}),
              ElementsAre(5e9, 2, 7, 1, 0));
  EXPECT_THAT((std::vector{now.pcie_generation, now.best_pcie_generation, now.pcie_width,
                           now.best_pcie_width, now.celsius, now.watts, now.utilization}),
              ElementsAre(4, 5, 8, 16, 71, 698.5, 0.97));
  EXPECT_EQ(now.joules, 7'000'000.5);
  EXPECT_EQ(now.throttle_reasons, 0x44U);
  EXPECT_FALSE(now.watts_allowed || now.megahertz);
}

void make_files(const std::filesystem::path& folder,
                const std::vector<std::pair<const char*, const char*>>& files) {
  for (const auto& [name, content] : files) {
    std::filesystem::create_directories((folder / name).parent_path());
    std::ofstream(folder / name) << content << '\n';
  }
}

TEST(Counters, ComeFromTheFilesOfAmdgpu) {
  const Scratch sysfs;
  make_files(sysfs / "devices/bridge", {{"max_link_speed", "16.0 GT/s PCIe"},
                                        {"gpu/max_link_speed", "32.0 GT/s PCIe"},
                                        {"gpu/current_link_speed", "2.5 GT/s PCIe"},
                                        {"gpu/max_link_width", "16"},
                                        {"gpu/current_link_width", "8"},
                                        {"gpu/gpu_busy_percent", "50"},
                                        {"gpu/ras/umc_err_count", "ue: 1\nce: 20"},
                                        {"gpu/ras/gfx_err_count", "ue: 2\nce: 300"},
                                        {"gpu/ras/sdma_err_count", "Query currently inaccessible"},
                                        {"gpu/ras/gpu_vram_bad_pages",
                                         "0x01 : 0x1000 : R\n0x02 : 0x1000 : P\n0x03 : 0x1000 : R"},
                                        {"gpu/hwmon/hwmon3/temp2_input", "64000"},
                                        {"gpu/hwmon/hwmon3/power1_average", "410000000"}});
  std::filesystem::create_directories(sysfs / "bus/pci/devices");
  std::filesystem::create_symlink(sysfs / "devices/bridge/gpu",
                                  sysfs / "bus/pci/devices/0000:c1:00.0");
  EXPECT_FALSE(amdgpu_counters("0000:C1:00.0", sysfs / ""));
  std::filesystem::create_symlink("../drivers/amdgpu", sysfs / "devices/bridge/gpu/driver");

  const Counters now = amdgpu_counters("0000:C1:00.0", sysfs / "")();
  EXPECT_THAT((std::vector{now.corrected_errors, now.uncorrected_errors, now.remapped_rows,
                           now.remaps_pending, now.remaps_failed}),
              ElementsAre(320, 3, 2, 1, 0));
  EXPECT_THAT((std::vector{now.pcie_generation, now.best_pcie_generation, now.pcie_width,
                           now.best_pcie_width, now.celsius, now.watts, now.utilization}),
              ElementsAre(1, 4, 8, 16, 64, 410, 0.5));
}

TEST(Counters, ComeFromEveryMemoryControllerOfTheHost) {
  const Scratch sysfs;
  EXPECT_FALSE(edac_counters(sysfs / ""));
  make_files(sysfs / "devices/system/edac/mc", {{"uevent", ""},
                                                {"mc0/ce_count", "4"},
                                                {"mc0/ue_count", "0"},
                                                {"mc1/ce_count", "30"},
                                                {"mc1/ue_count", "1"}});
  const Counters now = edac_counters(sysfs / "")();
  EXPECT_EQ(now.host_corrected_errors, 34);
  EXPECT_EQ(now.host_uncorrected_errors, 1);
}

}  // namespace
}  // namespace squall::test
