#include <accept/judging/placement.hpp>

#include <squall/app/report/machine.hpp>

#include <cmath>

namespace squall::accept {

Found find_shared(const std::vector<DeviceInfo>& devices) {
  // Each thread is spread evenly over the cores that it may use. A GPU's host needs one thread.
  std::map<std::string, std::map<int, double>> core_loads;
  std::map<std::pair<std::string, std::string>, int> gpu_users;
  for (const DeviceInfo& d : devices) {
    if (!d.bus_id.empty()) ++gpu_users[{d.host, d.bus_id + d.instance}];
    auto& loads = core_loads[d.host];
    for (const int core : d.cores)
      loads[core] += (d.is_gpu ? 1.0 : d.threads) / static_cast<double>(d.cores.size());
  }

  Found found;
  for (int rank = 0; rank < std::ssize(devices); ++rank) {
    const DeviceInfo& d = devices[rank];
    auto& loads = core_loads[d.host];
    double load = 0;
    for (const int core : d.cores) load += loads[core] / static_cast<double>(d.cores.size());
    if (const int users = gpu_users[{d.host, d.bus_id + d.instance}]; users > 1) {
      found.emplace_back(rank, text(users, " ranks share the GPU at ", d.bus_id));
    } else if (load > 1.001) {
      found.emplace_back(rank, text("cores ", cores_text(d.cores), " are shared by ",
                                    std::round(load * 10) / 10, " threads each"));
    }
  }
  return found;
}

}  // namespace squall::accept
