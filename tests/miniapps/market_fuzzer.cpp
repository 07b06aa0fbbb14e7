// A libFuzzer target for the Matrix Market reader; scripts/fuzz.sh builds and runs it.

#include <spmv/market.hpp>

#include <squall/app/probe/memory.hpp>
#include <squall/runtime/device.hpp>
#include <squall/runtime/host_threads.hpp>
#include <squall/timer/detail/running.hpp>
#include <squall/timer/timer.hpp>

#include <sys/mman.h>
#include <unistd.h>

#include <cstdlib>

// The fuzzer is built without Kokkos, as a machine with 16 MiB of memory and no clocks.
namespace squall {
void detail::require_bytes(const Communicator& /*comm*/, const std::string& what,
                           double device_bytes, double host_bytes) {
  require(device_bytes + host_bytes < 0x1p24, what, " is too large");
}
DeviceInfo device_info() { return {}; }
int host_threads() { return 3; }
void for_each_on_host(std::int64_t count, const std::function<void(std::int64_t)>& task) {
  for (std::int64_t n = 0; n < count; ++n) task(n);
}
bool detail::is_being_timed() { return false; }
void timer_start(std::string_view /*label*/, Fence /*fence*/) {}
void timer_stop(std::string_view /*label*/, Fence /*fence*/) {}
ScopedTimer::ScopedTimer(std::string_view /*label*/, Fence fence) : depth_(0), fence_(fence) {}
ScopedTimer::~ScopedTimer() { timer_stop({}, depth_ == 0 ? fence_ : Fence::no); }
}  // namespace squall

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const int file = (MPI_Init(nullptr, nullptr), memfd_create("matrix", 0));
  if (ftruncate(file, 0) != 0 || pwrite(file, data, size, 0) < 0) std::abort();
  try {
    const auto matrix = squall::spmv::read_market(squall::text("/proc/self/fd/", file),
                                                  squall::Communicator(MPI_COMM_SELF),
                                                  static_cast<std::int64_t>(16 + size % 200));
    for (const std::int64_t column : matrix.columns) {
      if (column < 0 || column >= matrix.shape.columns) std::abort();
    }
  } catch (const squall::Error&) {
    return 0;  // A refusal is a right answer.
  }
  return 0;
}
