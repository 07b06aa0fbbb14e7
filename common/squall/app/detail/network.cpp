// What Linux says of the host's network ports, and of this process's connections.

#include <squall/app/detail/sysfs.hpp>

#include <linux/tcp.h>
#include <netinet/in.h>
#include <sys/socket.h>

namespace squall {
namespace {

using namespace sysfs_files;

std::vector<Path> infiniband_ports(const Path& sys) {
  std::vector<Path> ports;
  for (const Path& adapter : entries_of(sys / "class/infiniband"))
    std::ranges::copy(entries_of(adapter / "ports"), std::back_inserter(ports));
  return ports;
}

/// The files read "4: ACTIVE" and "400 Gb/sec (4X NDR)".
std::vector<double> infiniband_speeds(const std::vector<Path>& ports) {
  std::vector<double> speeds;
  for (const Path& port : ports) {
    if (number_in(port / "state") == 4)
      speeds.push_back(1e9 * number_in(port / "rate").value_or(0));
  }
  return speeds;
}

Counters read_ports(const std::vector<Path>& ports) {
  Counters now;
  now.ports = now.port_bits_per_second = 0;
  for (const double speed : infiniband_speeds(ports)) {
    add_to(now.ports, 1);
    add_to(now.port_bits_per_second, speed);
  }
  for (const Path& port : ports) {
    for (const char* const name : {"link_downed", "link_error_recovery"})
      add_to(now.port_losses, number_in(port / "counters" / name));
    for (const char* const name : {"symbol_error", "port_rcv_errors", "local_link_integrity_errors",
                                   "excessive_buffer_overrun_errors"})
      add_to(now.port_errors, number_in(port / "counters" / name));
  }
  return now;
}

}  // namespace

CounterSource infiniband_counters(const std::string& sysfs) {
  const std::vector<Path> ports = infiniband_ports(sysfs);
  if (ports.empty()) return {};
  return [ports] { return read_ports(ports); };
}

std::vector<double> port_speeds(const std::string& sysfs) {
  if (const auto ports = infiniband_ports(sysfs); !ports.empty()) return infiniband_speeds(ports);
  std::vector<double> speeds;
  for (const Path& port : entries_of(Path(sysfs) / "class/net")) {
    std::error_code is_virtual;
    const double megabits = number_in(port / "speed").value_or(0);
    if (exists(port / "device", is_virtual) && line_in(port / "operstate") == "up" && megabits > 0)
      speeds.push_back(1e6 * megabits);
  }
  return speeds;
}

bool has_rdma_adapter(const std::string& sysfs) {
  return !infiniband_ports(sysfs).empty() || !entries_of(Path(sysfs) / "class/cxi").empty();
}

double tcp_bytes_received() {
  double bytes = 0;
  for (const Path& entry : entries_of("/proc/self/fd")) {
    tcp_info info{};
    socklen_t size = sizeof info;
    if (getsockopt(std::stoi(entry.filename()), IPPROTO_TCP, TCP_INFO, &info, &size) == 0)
      bytes += static_cast<double>(info.tcpi_bytes_received);
  }
  return bytes;
}

}  // namespace squall
