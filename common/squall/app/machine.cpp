#include <squall/app/machine.hpp>

#include <squall/io/netcdf.hpp>
#include <squall/pool/device_pool.hpp>

#include <squall_build_info.hpp>

#include <iomanip>
#include <set>

namespace squall {

std::vector<std::string> Machine::hosts() const {
  std::set<std::string> names;
  for (const DeviceInfo& rank : ranks) names.insert(rank.host);
  return {names.begin(), names.end()};
}

Fields Machine::build() {
  return {{"version", build_info::version},   {"commit", build_info::commit},
          {"compiler", build_info::compiler}, {"flags", build_info::flags},
          {"kokkos", kokkos_version()},       {"mpi", mpi_library()},
          {"pnetcdf", pnetcdf_version()}};
}

std::string version_text() {
  return text(build_info::version, " (commit ", build_info::commit, ")");
}

std::vector<DeviceInfo> gather_devices(const Communicator& comm) {
  const DeviceInfo mine = device_info();
  std::string line =
      text(std::quoted(mine.model), std::quoted(mine.bus_id), std::quoted(mine.host), mine.threads);
  for (const int core : mine.cores) line += text(' ', core);

  std::vector<DeviceInfo> all;
  for (const std::string& theirs : comm.gather(line)) {
    DeviceInfo& info = all.emplace_back(mine);
    std::istringstream stream(theirs);
    stream >> std::quoted(info.model) >> std::quoted(info.bus_id) >> std::quoted(info.host) >>
        info.threads;
    info.cores.clear();
    for (int core = 0; stream >> core;) info.cores.push_back(core);
  }
  return all;
}

Machine describe_machine(const Communicator& comm, GpuAwareMode mode) {
  return {gather_devices(comm), choose_halo_path(comm, mode)};
}

std::string cores_text(const std::vector<int>& cores) {
  std::string list;
  for (std::size_t first = 0; first < cores.size();) {
    std::size_t last = first;
    while (last + 1 < cores.size() && cores[last + 1] == cores[last] + 1) ++last;
    list += text(list.empty() ? "" : ",", cores[first], last > first ? text('-', cores[last]) : "");
    first = last + 1;
  }
  return list;
}

void require_memory(const Communicator& comm, const std::string& what, double device_bytes,
                    double host_bytes) {
  struct Need {
    std::size_t device;
    double device_bytes;
    double host_bytes;
  };
  static const DeviceInfo info = device_info();
  const Need mine{std::hash<std::string>()(info.bus_id), device_bytes, host_bytes};
  double on_device = 0;
  double on_host = 0;
  for (const Need& need : comm.node().all_gather(mine)) {
    on_host += need.host_bytes;
    if (need.device == mine.device) (info.is_gpu ? on_device : on_host) += need.device_bytes;
  }

  const PoolStats pool = pool_stats();
  const auto check = [&](const char* where, double needed, std::size_t free, bool holds_pool) {
    const auto available =
        static_cast<double>(free + (holds_pool ? pool.reserved_bytes - pool.live_bytes : 0));
    require(needed <= available, what, " is too large for memory: it needs ", bytes_text(needed),
            " ", where, " ", info.host, ", which has ", bytes_text(available),
            " free; use a smaller size or more nodes");
  };
  comm.together([&] {
    if (info.is_gpu) check("on a GPU of", on_device, available_device_bytes(), true);
    check("on the host", on_host, available_host_bytes(), !info.is_gpu);
  });
}

}  // namespace squall
