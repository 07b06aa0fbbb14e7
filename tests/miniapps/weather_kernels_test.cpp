#include <weather/solver.hpp>
#include <weather/tuned/fused.hpp>
#include <weather/tuned/pass_columns.hpp>
#include <weather/tuned/pass_rows.hpp>
#include <weather/tuned/pass_teams.hpp>
#include <weather/variants.hpp>

#include <squall/runtime/device.hpp>

#include <miniapps/bits_of_staged.hpp>
#include <support/testing.hpp>
#include <support/tool_log.hpp>

#include <sys/mman.h>

namespace squall::test {

using namespace weather;

TEST(Pressure, IsRightInsideAndFarOutsideThePolynomialsRange) {
  for (int n = -999; n < 9000; ++n) {
    const double delta = n / (n % 2 == 0 ? 1000.0 : 12500.0);
    const auto exact = static_cast<double>(
        std::expm1(std::log1p(static_cast<long double>(delta)) * weather::gamma));
    EXPECT_NEAR(PortablePressure{}(delta), exact,
                (std::abs(delta) <= 0.08 ? 1.2e-15 : 6e-15) * std::abs(exact))
        << delta;
    EXPECT_NEAR(PortablePressure{}(static_cast<float>(delta)), exact, 2e-6 * std::abs(exact))
        << delta;
    SpeculativePressure<double> speculative;
    const double guess = speculative(delta);
    EXPECT_TRUE(speculative.out_of_range() ? std::abs(delta) >= 0.08
                                           : guess == PortablePressure{}(delta))
        << delta;
  }
  for (const double no_air : {-1.0, -2.0, double{INFINITY}})
    EXPECT_TRUE(std::isnan(PortablePressure{}(no_air)));
}

TEST(WeatherLarge, AStepAllocatesNothingAndLabelsItsKernels) {
  for (const std::string& kernels : names_of(weather::variants())) {
    const std::size_t before = pool_stats().live_bytes;
    Problem problem = standard_case("injection");
    problem.nx = 600;
    problem.nz = 400;
    Solver solver(problem, kernels, world(), HaloPath::staged);
    solver.advance(0, 2, problem.dt());
    const ToolLog log;
    solver.advance(2, 6, problem.dt());
    EXPECT_THAT(ToolLog::allocations, testing::IsEmpty());
    EXPECT_THAT(ToolLog::kernels, AllOf(testing::Not(testing::IsEmpty()),
                                        testing::Each(testing::StartsWith("squall::weather::"))));
    if (kernels == "tuned") {
      EXPECT_LE(static_cast<Index>(pool_stats().live_bytes - before),
                80 * solver.block().x.own.size * solver.block().z.own.size);
    }
  }
}

TEST(WeatherSplit, EveryKernelRunsOnTheGivenInstance) {
  Problem problem = standard_case("injection");
  problem.nx = 50;
  problem.nz = 26;
  const DefaultExec exec = second_instance();
  for (const std::string& kernels : names_of(weather::variants())) {
    Solver usual(problem, kernels, world(), HaloPath::staged);
    usual.advance(0, 8, problem.dt());
    const std::uint64_t expected = usual.digest();
    Solver solver(problem, kernels, world(), HaloPath::staged, exec);
    const ToolLog log;
    solver.advance(0, 8, problem.dt());
    EXPECT_EQ(solver.digest(), expected) << kernels;
    if (ExecTraits<>::is_gpu) {
      EXPECT_TRUE(ToolLog::all_ran_on(exec)) << kernels;
    }
  }
}

constexpr int small_nx = 45;
constexpr int small_nz = 23;

/// The GPU's passes without viscosity, which halves the time to compile them.
struct Teams {
  template <class Real, Axis A, bool> using type = GpuPasses::type<Real, A, false>;
};

struct VectorLoops {
  template <class Real, Axis A, bool>
  using type = std::conditional_t<A == Axis::x, RowPass<Real, false>, ColumnPass<Real, false>>;
};

/// Fused sweeps whose first copy of the state has such long rows that the last ones start more than
/// 2^31 values in. A CPU only reserves the addresses, and the kernels touch a few pages of them.
template <class Passes> class SpreadSweeps : public FusedSweeps<float, Passes> {
public:
  static constexpr Index pitch = Index{1} << 25;
  static constexpr std::size_t bytes = sizeof(float) * small_nz * variables * pitch;

  explicit SpreadSweeps(Block<float>& block) : FusedSweeps<float, Passes>(block) {
    if (ExecTraits<>::is_gpu) {
      block.cells = Array<float***>(uninitialized("spread"), small_nz, variables, pitch);
      return;
    }
    void* const addresses = mmap(nullptr, bytes, PROT_READ | PROT_WRITE,
                                 MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    require(addresses != MAP_FAILED, "cannot reserve ", bytes, " bytes of addresses");
    mapping_.reset(addresses, [](void* start) { munmap(start, bytes); });
    block.cells = Array<float***>(static_cast<float*>(addresses), small_nz, variables, pitch);
  }

private:
  std::shared_ptr<void> mapping_;
};

TEST(Weather, KernelsIndexPastTwoToThe31) {
  using Spread = SpreadSweeps<std::conditional_t<ExecTraits<>::is_gpu, Teams, VectorLoops>>;
  if (ExecTraits<>::is_gpu && available_device_bytes() < 2 * Spread::bytes)
    GTEST_SKIP() << "the GPU has too little memory";
  expect_bits_of_staged<float, Spread>(standard_case("collision"), small_nx, small_nz, alone());
  pool_trim();
}

}  // namespace squall::test
