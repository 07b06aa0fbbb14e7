#include <squall/app/probe/counters.hpp>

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

TEST(Counters, NvmlHasXidEventsNvLinksAndTheErrorsOfALife) {
  const CounterSource source = nvml_counters("0000:4A:00.0", SQUALL_FAKE_NVML);
  source();
  const Counters now = source();  // Xid 31 is a program's fault.
  EXPECT_THAT((std::vector{now.xid_events, now.last_xid, now.lifetime_uncorrected_errors,
                           now.watts_by_default}),
              ElementsAre(2, 79, 99, 700));
  const Counters links = nvlink_counters("0000:4A:00.0", SQUALL_FAKE_NVML)();
  EXPECT_THAT((std::vector{links.nvlinks, links.nvlink_recoveries, links.nvlink_errors}),
              ElementsAre(11, 200, 600));
  EXPECT_FALSE(nvlink_counters("0000:4B:00.0", SQUALL_FAKE_NVML)().nvlinks);
  EXPECT_EQ(nvml_counters("0000:4B:00.0", SQUALL_FAKE_NVML)().xid_events, 0);
  EXPECT_FALSE(nvml_counters("0000:4C:00.0", SQUALL_FAKE_NVML)().xid_events);
}

TEST(Counters, AreAbsentWithEccOffOrUnderMig) {
  const Counters off = nvml_counters("0000:4B:00.0", SQUALL_FAKE_NVML)();
  EXPECT_TRUE(off.ecc_is_off && !off.corrected_errors && !off.uncorrected_errors);
  const Counters divided = nvml_counters("0000:4C:00.0", SQUALL_FAKE_NVML)();
  EXPECT_TRUE(divided.uncorrected_errors && !divided.remapped_rows && !divided.utilization);
}

TEST(Counters, NvmlNamesItsDriver) {
  const GpuDriver driver = nvml_driver("0000:4A:00.0", SQUALL_FAKE_NVML);
  EXPECT_EQ(text(driver.version, ' ', driver.vbios, ' ', driver.gpus),
            "535.104.05 96.00.74.00.01 3");
  EXPECT_EQ(nvml_driver("0000:4A:00.0", "libabsent.so").gpus, 0);
}

void make_files(const std::filesystem::path& folder,
                const std::vector<std::pair<const char*, const char*>>& files) {
  for (const auto& [name, content] : files) {
    std::filesystem::create_directories((folder / name).parent_path());
    std::ofstream(folder / name) << content << '\n';
  }
}

TEST(Counters, PortsAreThoseOfInfiniBandOrElseOfEthernet) {
  const Scratch folder;
  const std::filesystem::path sys = folder / "sys";
  make_files(sys / "class/net", {{"eth0/device", ""},
                                 {"eth0/operstate", "up"},
                                 {"eth0/speed", "25000"},
                                 {"eth1/device", ""},
                                 {"eth1/operstate", "down"},
                                 {"eth1/speed", "-1"},
                                 {"bridge/operstate", "up"},
                                 {"bridge/speed", "10000"}});
  EXPECT_THAT(port_speeds(sys), ElementsAre(25e9));
  EXPECT_FALSE(infiniband_counters(sys) || has_rdma_adapter(sys));
  make_files(sys / "class/infiniband", {{"mlx5_0/ports/1/state", "4: ACTIVE"},
                                        {"mlx5_0/ports/1/rate", "400 Gb/sec (4X NDR)"},
                                        {"mlx5_0/ports/1/counters/symbol_error", "7"},
                                        {"mlx5_0/ports/1/counters/port_rcv_errors", "2"},
                                        {"mlx5_1/ports/1/state", "1: DOWN"},
                                        {"mlx5_1/ports/1/rate", "10 Gb/sec (4X SDR)"},
                                        {"mlx5_1/ports/1/counters/link_downed", "3"}});
  EXPECT_THAT(port_speeds(sys), ElementsAre(400e9));
  const Counters now = infiniband_counters(sys)();
  EXPECT_THAT((std::vector{now.ports, now.port_bits_per_second, now.port_losses, now.port_errors}),
              ElementsAre(1, 400e9, 3, 9));
  EXPECT_TRUE(has_rdma_adapter(sys));
}

/// A GPU below the two ports of its own switch, in a slot of an AMD processor.
class AmdCard {
public:
  explicit AmdCard(const std::vector<std::pair<const char*, const char*>>& own_files) {
    const std::filesystem::path slot = sysfs_ / "devices/pci0001:c0/0001:c0:01.1";
    const std::filesystem::path upper = slot / "0001:c1:00.0";
    const std::filesystem::path gpu = upper / "0001:c2:00.0/0001:c3:00.0";
    make_files(slot, {{"vendor", "0x1022"}, {"max_link_speed", "16.0 GT/s PCIe"}});
    for (const auto& part : {upper, gpu.parent_path(), gpu}) {
      make_files(part, {{"vendor", "0x1002"},
                        {"max_link_speed", "32.0 GT/s PCIe"},
                        {"max_link_width", "16"},
                        {"current_link_speed", part == upper ? "2.5 GT/s PCIe" : "32.0 GT/s PCIe"},
                        {"current_link_width", part == upper ? "8" : "16"}});
    }
    make_files(gpu, own_files);
    make_files(sysfs_ / "", {{"module/amdgpu/version", "6.8.5"},
                             {"bus/pci/drivers/amdgpu/bind", ""},
                             {"bus/pci/devices/other", ""}});
    for (const std::string folder : {"bus/pci/devices/", "bus/pci/drivers/amdgpu/"})
      std::filesystem::create_symlink(gpu, sysfs_ / (folder + "0001:c3:00.0"));
    EXPECT_FALSE(amdgpu_counters(bus_id, sysfs_ / ""));
    std::filesystem::create_symlink(sysfs_ / "bus/pci/drivers/amdgpu", gpu / "driver");
  }

  Counters read(const char* smi = "libabsent.so") const {
    return amdgpu_counters(bus_id, sysfs_ / "", smi)();
  }
  GpuDriver driver() const { return amdgpu_driver(bus_id, sysfs_ / ""); }

private:
  static constexpr const char* bus_id = "0001:C3:00.0";
  Scratch sysfs_;
};

TEST(Counters, ComeFromTheFilesOfAmdgpu) {
  const AmdCard card(
      {{"gpu_busy_percent", "50"},
       {"vbios_version", "113-D65201-046"},
       {"ras/umc_err_count", "ue: 1\nce: 20"},
       {"ras/gfx_err_count", "ue: 2\nce: 300"},
       {"ras/xgmi_wafl_err_count", "ue: 4\nce: 5000"},
       {"ras/sdma_err_count", "Query currently inaccessible"},
       {"ras/gpu_vram_bad_pages", "0x01 : 0x1000 : R\n0x02 : 0x1000 : P\n0x03 : 0x1000 : R"},
       {"hwmon/hwmon3/temp2_input", "64000"},
       {"hwmon/hwmon3/power1_average", "410000000"}});
  const Counters now = card.read();
  EXPECT_THAT(
      (std::vector{now.corrected_errors, now.uncorrected_errors, now.chip_errors, now.link_errors,
                   now.remapped_rows, now.remaps_pending, now.remaps_failed}),
      ElementsAre(20, 1, 2, 4, 2, 1, 0));
  EXPECT_THAT((std::vector{now.pcie_generation, now.best_pcie_generation, now.pcie_width,
                           now.best_pcie_width, now.celsius, now.watts, now.utilization}),
              ElementsAre(1, 4, 8, 16, 64, 410, 0.5));
  EXPECT_FALSE(now.joules);
  EXPECT_EQ(card.read(SQUALL_FAKE_AMD_SMI).joules, 122'000);
  const GpuDriver driver = card.driver();
  EXPECT_EQ(text(driver.version, ' ', driver.vbios, ' ', driver.gpus), "6.8.5 113-D65201-046 1");
}

TEST(Counters, ComeFromTheFilesOfAcaOnAnMi300) {
  const Counters now = AmdCard({{"ras/aca_umc", "ue: 1\nce: 20\nde: 2"},
                                {"ras/aca_gfx", "ue: 0\nce: 300\nde: 0"},
                                {"ras/aca_xgmi_wafl", "ue: 7\nce: 0\nde: 0"}})
                           .read();
  EXPECT_THAT(
      (std::vector{now.corrected_errors, now.uncorrected_errors, now.chip_errors, now.link_errors}),
      ElementsAre(20, 3, 0, 7));
}

TEST(Counters, TheSecondDieOfAnMi250xHasNoPowerOfItsOwn) {
  const auto die = [](const char* model, const char* microwatts) {
    return AmdCard({{"device", model}, {"hwmon/hwmon3/power1_average", microwatts}}).read();
  };
  for (const char* const none : {"0", ""})
    EXPECT_TRUE(die("0x7408", none).is_metered_elsewhere && !die("0x7408", none).watts);
  EXPECT_FALSE(die("0x7408", "500000000").is_metered_elsewhere);
  EXPECT_FALSE(die("0x74a1", "0").is_metered_elsewhere);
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
