#include <accept/fleets.hpp>
#include <accept/inventory.hpp>
#include <accept/judging/links.hpp>
#include <accept/judging/placement.hpp>

#include <fstream>
#include <random>

namespace squall::test {
namespace {

TEST(Accept, AHostIsDescribedFromItsSystemFiles) {
  const Scratch root;
  for (const auto& [name, content] : std::vector<std::pair<std::string, std::string>>{
           {"proc/cpuinfo", "model\t\t: 17\nmodel name\t: AMD EPYC 9654\nmicrocode\t: 0xa101144"},
           {"proc/meminfo", "MemTotal:        1048576 kB"},
           {"proc/sys/kernel/osrelease", "5.14.21"},
           {"sys/devices/system/cpu/cpu0/topology/thread_siblings_list", "0,2"},
           {"sys/devices/system/cpu/cpu1/topology/thread_siblings_list", "1,3"},
           {"sys/devices/system/cpu/cpu2/topology/thread_siblings_list", "0,2"},
           {"sys/class/infiniband/mlx5_0/fw_ver", "28.39.1002"},
           {"sys/class/infiniband/mlx5_0/ports/1/rate", "400 Gb/sec (4X NDR)"},
           {"sys/class/infiniband/mlx5_0/ports/1/state", "4: ACTIVE"},
           {"sys/class/infiniband/mlx5_0/ports/2/state", "4: ACTIVE"},
           {"sys/class/infiniband/mlx5_0/ports/2/rate", "100 Gb/sec (1X NDR)"},
           {"sys/class/infiniband/mlx5_0/device/vendor", "0x15b3"},
           {"sys/class/net/docker0/speed", "10000"}}) {
    std::filesystem::create_directories(std::filesystem::path(root / name).parent_path());
    std::ofstream(root / name) << content << '\n';
  }
  std::filesystem::create_symlink("../mlx5_core",
                                  root / "sys/class/infiniband/mlx5_0/device/driver");
  std::string found;
  for (const auto& [name, value] : describe_host(root / ""))
    found += text(name, '=', value_text(value), ';');
  EXPECT_EQ(found,
            "processor=AMD EPYC 9654;cores=2;memory_bytes=1073741824;microcode=0xa101144;"
            "kernel=5.14.21;adapters=mlx5_0 mlx5_core 28.39.1002 400 Gb/sec (4X NDR);"
            "adapter_ports=1;adapter_bits_per_second=" +
                value_text(400e9) + ';');
}

TEST(Accept, TheInstancesOfADividedGpuAreNotShared) {
  std::vector devices{device("a", "4A", {0}), device("a", "4A", {1})};
  EXPECT_EQ(find_shared(devices).size(), 2U);
  devices[1].instance = "second";
  EXPECT_THAT(find_shared(devices), IsEmpty());
}

TEST(Accept, EveryPairOfTheCutCrossesItsMiddle) {
  EXPECT_THAT(partners_across_cut(fleet_of(3, 2)), ElementsAre(4, 5, -1, -1, 0, 1));
  std::mt19937 random(1);
  for (int trial = 0; trial < 100; ++trial) {
    const int hosts = 1 + static_cast<int>(random() % 20);
    const int each = 1 + static_cast<int>(random() % 4);
    const std::vector<int> partners = partners_across_cut(fleet_of(hosts, each));
    EXPECT_EQ(std::ranges::count(partners, -1), hosts % 2 * each);
    for (int rank = 0; rank < hosts * each; ++rank) {
      if (partners[rank] < 0) continue;
      EXPECT_EQ(partners[partners[rank]], rank);
      EXPECT_NE(rank / each < hosts / 2, partners[rank] / each < hosts / 2);
    }
  }
}

}  // namespace
}  // namespace squall::test
