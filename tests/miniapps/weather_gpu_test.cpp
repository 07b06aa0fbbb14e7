// What only a build for GPUs has of the weather kernels.

#include <weather/tuned/pass_tiles.hpp>

#include <squall/runtime/device.hpp>

#include <miniapps/spread_sweeps.hpp>

namespace squall::test {
namespace {

using namespace weather;

/// The passes without viscosity, which halves the time to compile them.
struct Teams {
  template <class Real, Axis A, bool> using type = GpuPasses<>::type<Real, A, false>;
};

struct DeviceMemory : Array<float*> {
  explicit DeviceMemory(std::size_t bytes)
      : Array<float*>(uninitialized("spread"), static_cast<Index>(bytes / sizeof(float))) {}
};

TEST(Weather, KernelsIndexPastTwoToThe31) {
  using Spread = SpreadSweeps<Teams, DeviceMemory>;
  if (available_device_bytes() < 2 * Spread::bytes) GTEST_SKIP() << "the GPU has too little memory";
  Spread::expect_right_bits();
  pool_trim();
}

}  // namespace
}  // namespace squall::test
