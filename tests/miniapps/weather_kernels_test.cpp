#include <weather/physics/pressure.hpp>
#include <weather/solver/solver.hpp>
#include <weather/solver/variants.hpp>

#include <squall/array/array.hpp>

#include <support/testing.hpp>
#include <support/tool_log.hpp>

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
    Solver solver(problem, kernels, world());
    solver.advance(0, 2, problem.dt());
    const ToolLog log;
    solver.advance(2, 6, problem.dt());
    EXPECT_THAT(ToolLog::allocations, testing::IsEmpty());
    EXPECT_THAT(ToolLog::kernels, AllOf(testing::Not(testing::IsEmpty()),
                                        testing::Each(testing::StartsWith("squall::"))));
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
    Solver usual(problem, kernels, world());
    usual.advance(0, 8, problem.dt());
    const std::uint64_t expected = usual.digest();
    Solver solver(problem, kernels, world(), exec);
    const ToolLog log;
    solver.advance(0, 8, problem.dt());
    EXPECT_EQ(solver.digest(), expected) << kernels;
    if (ExecTraits<>::is_gpu) {
      EXPECT_TRUE(ToolLog::all_ran_on(exec)) << kernels;
    }
  }
}

}  // namespace squall::test
