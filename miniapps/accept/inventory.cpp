#include <accept/inventory.hpp>

#include <squall/app/cli/settings.hpp>
#include <squall/app/probe/counters.hpp>
#include <squall/app/report/machine.hpp>
#include <squall/comm/gpu_aware.hpp>
#include <squall/runtime/system_files.hpp>
#include <squall/runtime/table.hpp>

#include <sys/stat.h>

#include <set>

namespace squall::accept {
namespace {

using Path = std::filesystem::path;

constexpr const char* known_variables =
    "OMPI_MCA_pml OMPI_MCA_btl OMPI_MCA_mtl OMPI_MCA_osc OMPI_MCA_coll OMPI_MCA_io "
    "OMPI_MCA_btl_tcp_if_include OMPI_MCA_btl_tcp_if_exclude OMPI_MCA_opal_cuda_support "
    "UCX_TLS UCX_NET_DEVICES UCX_RNDV_THRESH UCX_RNDV_SCHEME UCX_MAX_RNDV_RAILS UCX_MEMTYPE_CACHE "
    "UCX_IB_GPU_DIRECT_RDMA FI_PROVIDER FI_MR_CACHE_MONITOR FI_CXI_RX_MATCH_MODE "
    "FI_CXI_DEFAULT_CQ_SIZE FI_CXI_RDZV_THRESHOLD FI_EFA_USE_DEVICE_RDMA MPICH_GPU_SUPPORT_ENABLED "
    "MPICH_GPU_IPC_ENABLED MPICH_OFI_NIC_POLICY MPICH_SMP_SINGLE_COPY_MODE MPICH_ASYNC_PROGRESS "
    "MPICH_RANK_REORDER_METHOD MPIR_CVAR_ENABLE_GPU MPIR_CVAR_NOLOCAL MPIR_CVAR_CH4_NETMOD "
    "MV2_USE_CUDA MV2_USE_ROCM MV2_IBA_HCA MVP_ENABLE_GPU I_MPI_FABRICS I_MPI_OFI_PROVIDER "
    "I_MPI_OFFLOAD I_MPI_PIN_DOMAIN PSM2_MULTIRAIL PSM3_NIC SLURM_MPI_TYPE HSA_ENABLE_SDMA "
    "HSA_XNACK "
    "NCCL_NET NCCL_IB_DISABLE NCCL_IB_HCA NCCL_P2P_DISABLE NCCL_SHM_DISABLE NCCL_SOCKET_IFNAME "
    "NCCL_NET_GDR_LEVEL OMP_PROC_BIND";

std::string line_after(const Path& file, const std::string& key = "") {
  return read_after(file, key).value_or("");
}

std::set<Path> sorted_entries(const Path& folder) {
  std::error_code absent;
  return {std::filesystem::directory_iterator(folder, absent), {}};
}

std::int64_t count_cores(const Path& sys) {
  std::set<std::string> cores;
  for (const Path& cpu : sorted_entries(sys / "devices/system/cpu"))
    cores.insert(line_after(cpu / "topology/thread_siblings_list"));
  cores.erase("");
  return std::ssize(cores);
}

/// Each adapter's name, driver, board, firmware and speed. No address is among them.
std::string adapters_text(const Path& sys) {
  std::vector<std::string> adapters;
  for (const char* const kind : {"class/infiniband", "class/cxi", "class/net"}) {
    for (const Path& adapter : sorted_entries(sys / kind)) {
      std::error_code is_virtual;
      const Path driver = std::filesystem::read_symlink(adapter / "device/driver", is_virtual);
      if (is_virtual) continue;
      std::string words = text(adapter.filename().string(), ' ', driver.filename().string());
      for (const char* const file : {"board_id", "fw_ver", "ports/1/rate"}) {
        if (const std::string line = line_after(adapter / file); !line.empty()) words += ' ' + line;
      }
      if (const auto speed = parse_integer(line_after(adapter / "speed")).value_or(0); speed > 0)
        words += text(' ', speed, " Mb/s");
      adapters.push_back(words);
    }
  }
  return comma_list(adapters);
}

/// Where the file system that holds the work folder is mounted.
std::string work_mount() {
  const auto device_of = [](const Path& folder) {
    struct stat facts{};
    return stat(folder.c_str(), &facts) == 0 ? facts.st_dev : 0;
  };
  std::error_code gone;
  Path top = std::filesystem::current_path(gone);
  while (top.has_relative_path() && device_of(top.parent_path()) == device_of(top))
    top = top.parent_path();
  return top;
}

void drop_unknown(Fields& fields) {
  std::erase_if(fields, [](const auto& field) {
    return field.second == Value(std::string()) || field.second == Value(std::int64_t{0});
  });
}

/// What one rank knows of its GPU.
Fields describe_gpu(const DeviceInfo& device) {
  if (!device.is_gpu) return {};
  GpuDriver driver = nvml_driver(device.bus_id);
  if (driver.gpus == 0) driver = amdgpu_driver(device.bus_id);
  const CounterSource source = gpu_counters(device);
  const Counters now = source ? source() : Counters{};
  return {{"gpu", device.model},
          {"gpus", std::int64_t{driver.gpus}},
          {"gpu_memory_bytes", static_cast<std::int64_t>(total_device_bytes())},
          {"gpu_driver", driver.version},
          {"gpu_vbios", driver.vbios},
          {"gpu_ecc", now.ecc_is_off           ? "off"
                      : now.uncorrected_errors ? "on"
                                               : ""}};
}

/// One row from those of a host's ranks. Where they differ, it has all their texts, and the least
/// of their numbers.
Fields joined_rows(const Rows& by_rank, const std::vector<int>& ranks) {
  Fields row;
  std::map<std::string, std::set<std::string>> texts;
  for (const int rank : ranks) {
    for (const auto& [name, value] : by_rank[rank]) {
      if (!texts.contains(name)) row.emplace_back(name, value);
      Value& kept = std::ranges::find(row, name, &Fields::value_type::first)->second;
      if (number_of(value) < number_of(kept)) kept = value;
      texts[name].insert(value_text(value));
    }
  }
  for (auto& [name, value] : row) {
    if (!number_of(value)) value = comma_list({texts[name].begin(), texts[name].end()});
  }
  return row;
}

}  // namespace

Fields describe_host(const Path& root) {
  const auto kibibytes = read_number(root / "proc/meminfo", "MemTotal").value_or(0);
  std::string processor = line_after(root / "proc/cpuinfo", "model name");
  if (const std::string part = line_after(root / "proc/cpuinfo", "CPU part");
      processor.empty() && !part.empty())
    processor = text("Arm ", line_after(root / "proc/cpuinfo", "CPU implementer"), ' ', part);
  Fields fields{{"processor", processor},
                {"cores", count_cores(root / "sys")},
                {"memory_bytes", static_cast<std::int64_t>(1024 * kibibytes)},
                {"microcode", line_after(root / "proc/cpuinfo", "microcode")},
                {"bios", line_after(root / "sys/class/dmi/id/bios_version")},
                {"kernel", line_after(root / "proc/sys/kernel/osrelease")},
                {"adapters", adapters_text(root / "sys")}};
  // A port that has come up slowly does not count, and neither does one for management.
  if (const std::vector<double> speeds = port_speeds(root / "sys"); !speeds.empty()) {
    const double fastest = std::ranges::max(speeds);
    fields.emplace_back("adapter_ports", std::int64_t{std::ranges::count(speeds, fastest)});
    fields.emplace_back("adapter_bits_per_second", fastest);
  } else if (has_rdma_adapter(root / "sys")) {
    fields.emplace_back("adapter_ports", 0.0);
  }
  drop_unknown(fields);
  return fields;
}

Fields mpi_variables() {
  Fields fields;
  std::istringstream names(known_variables);
  for (std::string name; names >> name;) {
    if (const char* const value = std::getenv(name.c_str())) fields.emplace_back(name, value);
  }
  return fields;
}

Rows gather_inventory(const Communicator& comm, const std::vector<DeviceInfo>& devices) {
  const DeviceInfo own = device_info();
  const Communicator node = comm.node();
  const std::string names = own.host + ' ' + scheduler_node_name();
  const bool speaks_for_host = node.broadcast(names) != names || node.is_root();
  Fields mine{{"threads", std::int64_t{own.threads}}};
  for (const Fields& more :
       {speaks_for_host ? describe_host() : Fields{}, describe_gpu(own),
        speaks_for_host ? Fields{{"mpi", mpi_library()}, {"work_mount", work_mount()}} : Fields{},
        mpi_variables()}) {
    mine.insert(mine.end(), more.begin(), more.end());
  }
  const Rows by_rank = comm.gather(mine);

  Groups hosts;
  for (int rank = 0; rank < std::ssize(by_rank); ++rank) hosts[devices[rank].host].push_back(rank);
  Rows rows;
  for (const auto& [host, ranks] : hosts) {
    Fields& row = rows.emplace_back(joined_rows(by_rank, ranks));
    row.insert(row.begin(), {{"host", host}, {"ranks_per_node", std::int64_t{std::ssize(ranks)}}});
    // A driver may not count the GPUs, or may show each rank only its own.
    std::set<std::string> in_use;
    for (const int rank : ranks) in_use.insert(devices[rank].bus_id);
    for (auto& [name, value] : row) {
      if (name == "gpus")
        value = std::max<std::int64_t>(std::get<std::int64_t>(value), std::ssize(in_use));
    }
    drop_unknown(row);
  }
  return rows;
}

}  // namespace squall::accept
