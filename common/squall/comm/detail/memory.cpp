#include <squall/comm/detail/memory.hpp>

#include <squall/pool/device_pool.hpp>
#include <squall/runtime/device.hpp>

#include <algorithm>

namespace squall::detail {

Communicator ranks_on_device(const Communicator& comm) {
  const Communicator node = comm.node();
  const std::vector<std::string> ids = node.all_gather(device_info().bus_id);
  const auto first_user = std::find(ids.begin(), ids.end(), ids[node.rank()]) - ids.begin();
  return node.split(static_cast<int>(first_user));
}

void require_bytes(const Communicator& comm, const std::string& what, double device_bytes,
                   double host_bytes) {
  const DeviceInfo info = device_info();
  const double on_device = ranks_on_device(comm).sum(device_bytes);
  const double on_host = comm.node().sum(host_bytes) + (info.is_gpu ? 0 : on_device);

  const PoolStats pool = pool_stats();
  const auto check = [&](const char* where, double needed, std::size_t free, bool holds_pool) {
    const auto available =
        static_cast<double>(free + (holds_pool ? pool.reserved_bytes - pool.live_bytes : 0));
    require(needed <= available, what, " is too large for memory: it needs ", bytes_text(needed),
            " ", where, " ", info.host, ", which has ", bytes_text(available),
            " free; use a smaller size or more nodes");
  };
  comm.all_succeed([&] {
    if (info.is_gpu) check("on a GPU of", on_device, available_device_bytes(), true);
    check("on the host", on_host, available_host_bytes(), !info.is_gpu);
  });
}

}  // namespace squall::detail
