#include <squall/app/detail/roofline.hpp>

#include <squall/app/probe/limits.hpp>
#include <squall/pool/device_pool.hpp>

#include <algorithm>

namespace squall {

void add_hardware_limits(Result& result, const Communicator& comm) {
  constexpr double largest_probe = 0x1p30;
  if (result.working_bytes == 0) return;
  pool_trim();
  comm.barrier();
  const double bandwidth =
      comm.sum(copy_bandwidth(std::min(result.working_bytes, largest_probe), 3));
  comm.barrier();
  const double rate = comm.sum(multiply_add_rate());
  result.metrics.insert(result.metrics.end(),
                        {{"copy_bytes_per_second", bandwidth},
                         {"share_of_bandwidth", result.metric("bytes_per_second") / bandwidth},
                         {"peak_flops_per_second", rate}});
}

}  // namespace squall
