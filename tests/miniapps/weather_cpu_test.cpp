// What only a build for CPUs has of the weather kernels.

#include <weather/tuned/pass_columns.hpp>
#include <weather/tuned/pass_rows.hpp>

#include <miniapps/spread_sweeps.hpp>

#include <sys/mman.h>

namespace squall::test {
namespace {

using namespace weather;

TEST(Pressure, AVectorIsRightInEveryLaneOrSaysThatItIsNot) {
  constexpr int lanes = Simd<double>::lanes;
  for (int n = -999; n < 999; ++n) {
    const double delta = n / 5000.0;
    std::array<double, lanes> values{};
    double& own = values[(n + 999) % lanes] = delta;
    const auto deltas = Simd<double>::load(values.data());
    SpeculativePressure<double> speculative;
    speculative(deltas).store(values.data());
    speculative(0.0);  // A later vector does not make it forget.
    EXPECT_TRUE(speculative.out_of_range() ? std::abs(delta) >= 0.08
                                           : own == PortablePressure{}(delta))
        << delta;
    CarefulPressure{}(deltas).store(values.data());
    EXPECT_EQ(own, PortablePressure{}(delta));
    (-deltas).store(values.data());
    EXPECT_NE(std::signbit(own), std::signbit(delta));
  }
}

/// The passes without viscosity, which halves the time to compile them.
struct VectorLoops {
  template <class Real, Axis A, bool>
  using type = std::conditional_t<A == Axis::x, RowPass<Real, false>, ColumnPass<Real, false>>;
};

/// Addresses that are only reserved. The kernels touch a few pages of them.
class Addresses {
public:
  explicit Addresses(std::size_t bytes) {
    void* const first = mmap(nullptr, bytes, PROT_READ | PROT_WRITE,
                             MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    require(first != MAP_FAILED, "cannot reserve ", bytes, " bytes of addresses");
    mapping_.reset(first, [bytes](void* start) { munmap(start, bytes); });
  }

  float* data() const { return static_cast<float*>(mapping_.get()); }

private:
  std::shared_ptr<void> mapping_;
};

TEST(Weather, KernelsIndexPastTwoToThe31) {
  SpreadSweeps<VectorLoops, Addresses>::expect_right_bits();
}

}  // namespace
}  // namespace squall::test
