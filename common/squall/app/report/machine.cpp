#include <squall/app/report/machine.hpp>

#include <squall/app/detail/program_build.hpp>
#include <squall/io/netcdf.hpp>

#include <squall_build_info.hpp>
#include <squall_source_info.hpp>

#include <cstdlib>
#include <fstream>
#include <map>
#include <set>
#include <sstream>

namespace squall {
namespace {

std::vector<std::string> hosts_of(const std::vector<DeviceInfo>& ranks) {
  std::set<std::string> names;
  for (const DeviceInfo& rank : ranks) names.insert(rank.host);
  return {names.begin(), names.end()};
}

/// Only x86 processors say so.
bool has_hypervisor() {
  std::ifstream file("/proc/cpuinfo");
  for (std::string line; std::getline(file, line);) {
    if (line.starts_with("flags")) return line.find(" hypervisor") != std::string::npos;
  }
  return false;
}

constexpr detail::ProgramBuild library{build_info::version, build_info::commit, build_info::source,
                                       build_info::compiler, build_info::flags};

const detail::ProgramBuild& build_of_program() {
  static constexpr detail::ProgramBuild unknown{"unknown", "unknown", "unknown", "unknown",
                                                "unknown"};
  const detail::ProgramBuild* const given = &detail::program_build;
  return given == nullptr ? unknown : given->version == nullptr ? library : *given;
}

Fields fields_of(const detail::ProgramBuild& build) {
  std::string flags;
  std::istringstream words(build.flags);
  for (std::string word; words >> word;) flags += (flags.empty() ? "" : " ") + word;
  return {{"version", build.version},
          {"commit", build.commit},
          {"source", build.source},
          {"compiler", build.compiler},
          {"flags", flags}};
}

}  // namespace

std::vector<std::string> Machine::hosts() const { return hosts_of(ranks); }

Fields run_fields(const Launch& launch, const std::vector<DeviceInfo>& ranks) {
  std::string nodes;
  for (const std::string& host : hosts_of(ranks)) nodes += (nodes.empty() ? "" : ",") + host;
  return {{"date", launch.date},
          {"job_id", launch.job_id},
          {"node_list", nodes},
          {"command_line", launch.command_line}};
}

Fields Machine::build() {
  Fields all = fields_of(build_of_program());
  all.insert(
      all.end(),
      {{"kokkos", kokkos_version()}, {"mpi", mpi_library()}, {"pnetcdf", pnetcdf_version()}});
  return all;
}

Fields Machine::library_build() { return fields_of(library); }

std::string version_text() {
  const auto words = [](const detail::ProgramBuild& build) {
    return text(build.version, " (commit ", build.commit, ")");
  };
  const detail::ProgramBuild& program = build_of_program();
  return &program == &library ? words(library)
                              : text(words(program), " with Squall ", words(library));
}

std::vector<DeviceInfo> gather_devices(const Communicator& comm) {
  std::vector<DeviceInfo> devices = comm.gather(device_info());
  const std::vector<int> first_ranks = comm.gather(comm.node().broadcast(comm.rank()));
  tell_hosts_apart(devices, comm.gather(scheduler_node_name()), first_ranks);
  return devices;
}

std::string scheduler_node_name() {
  const char* const name = std::getenv("SLURMD_NODENAME");
  return name != nullptr ? name : "";
}

void tell_hosts_apart(std::vector<DeviceInfo>& devices, const std::vector<std::string>& names,
                      const std::vector<int>& first_ranks) {
  using Node = std::tuple<std::string, std::string, int>;
  const auto node_of = [&](std::size_t n) {
    return Node{devices[n].host, names[n], first_ranks[n]};
  };
  std::map<std::string, std::set<Node>> by_host;
  std::map<std::string, std::set<Node>> by_name;
  for (std::size_t rank = 0; rank < devices.size(); ++rank) {
    by_host[devices[rank].host].insert(node_of(rank));
    by_name[names[rank]].insert(node_of(rank));
  }
  for (std::size_t rank = 0; rank < devices.size(); ++rank) {
    std::string& host = devices[rank].host;
    if (by_host[host].size() == 1) continue;
    const std::string& name = names[rank];
    const bool is_own = !name.empty() && by_name[name].size() == 1;
    host = is_own ? name : text(host, ".rank", first_ranks[rank]);
  }
}

Machine describe_machine(const Communicator& comm, GpuAwareMode mode) {
  Machine machine{gather_devices(comm), choose_halo_path(comm, mode)};
  machine.is_virtual = comm.any(has_hypervisor());
  return machine;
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

}  // namespace squall
