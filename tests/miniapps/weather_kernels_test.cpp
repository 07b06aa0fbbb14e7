#include <weather/kernels/fused.hpp>
#include <weather/kernels/initial_state.hpp>
#include <weather/kernels/pass_teams.hpp>
#include <weather/solver.hpp>

#include <squall/array/transfer.hpp>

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
    HopefulPressure<double> hopeful;
    const double guess = hopeful(delta);
    EXPECT_TRUE(hopeful.strayed() ? std::abs(delta) >= 0.08 : guess == PortablePressure{}(delta))
        << delta;
  }
  for (const double no_air : {-1.0, -2.0, double{INFINITY}})
    EXPECT_TRUE(std::isnan(PortablePressure{}(no_air)));
}

TEST(WeatherSplit, AStepAllocatesNothingAndLabelsItsKernels) {
  for (const char* kernels : {"reference", "staged", "tuned"}) {
    const std::size_t before = pool_stats().live_bytes;
    Problem problem = standard_case("injection");
    problem.nx = 1024;
    problem.nz = 512;
    Solver solver(problem, kernels, world(), HaloPath::staged);
    solver.advance(0, 2, problem.dt());
    const ToolLog log;
    solver.advance(2, 6, problem.dt());
    EXPECT_THAT(ToolLog::allocations, testing::IsEmpty());
    EXPECT_THAT(ToolLog::kernels, AllOf(testing::Not(testing::IsEmpty()),
                                        testing::Each(testing::StartsWith("squall::weather::"))));
    if (kernels == std::string("tuned")) {
      EXPECT_LE(static_cast<Index>(pool_stats().live_bytes - before),
                80 * solver.block().x.own.size * solver.block().z.own.size);
    }
  }
}

TEST(Weather, FieldsIndexPastTwoToThe31) {
  Field<float> field;
  float cell = 0;
  field.data = &cell;
  field.pitch = 1 << 20;
  field.row = variables * field.pitch;
  field.origin = -((Index{4} * 5000 + 3) << 20) - 7;
  EXPECT_EQ(&field(3, 7, 5000), &cell);
}

/// The GPU kernel with teams of two threads, which a CPU can run.
struct TinyTeams {
  template <class Real, Axis A, bool Viscous> using type = TeamPass<Real, A, Viscous, 1, 2, 16, 1>;
};

template <class Exec> void compare_tiny_teams_with_staged() {
  if constexpr (ExecTraits<Exec>::is_gpu) {
    GTEST_SKIP() << "on a GPU the tuned variant is this kernel";
  } else {
    if (Exec().concurrency() < 2) GTEST_SKIP() << "it needs two threads";
    for (const std::string& name : case_names()) {
      Problem problem = standard_case(name);
      problem.nx = 45;
      problem.nz = 23;
      const weather::Setup setup{problem, decompose(45, 23, 1, 0, sweep_reach), alone(),
                                 HaloPath::direct};
      Fused<double, std::conditional_t<ExecTraits<Exec>::is_gpu, void, TinyTeams>> teams(setup);
      fill_initial_state(problem, setup.block, teams.state());
      teams.advance(0, 10, problem.dt());
      Solver staged(problem, "staged", alone(), HaloPath::direct);
      staged.advance(0, 10, problem.dt());
      const std::vector<double> expected = staged.get_rows(rho_w, Form::conserved, {0, 23});
      for (int n = 0; n < 45 * 23; ++n)
        ASSERT_EQ(teams.state().get(rho_w, n % 45, n / 45), expected[n]) << name << ' ' << n;
    }
  }
}

TEST(Weather, TheTeamKernelHasTheSameBitsOnACpu) { compare_tiny_teams_with_staged<DefaultExec>(); }

}  // namespace squall::test
