// The weather kernels for GPUs, in the very shapes that a GPU runs, on the host.

#include <weather/tuned/fused.hpp>
#include <weather/tuned/pass_tiles.hpp>

#include <miniapps/bits_of_staged.hpp>
#include <support/simulated_teams.hpp>

#include <random>

namespace squall::test {
namespace {

using namespace weather;

template <class Kernel> struct SimulatedPass {
  static int edge(int reach) { return Kernel::edge(reach); }

  template <class Pass> static void launch(const DefaultExec& /*exec*/, const Pass& pass) {
    const Kernel kernel(pass);
    EXPECT_TRUE(
        SimulatedTeams(Kernel::team_size, Kernel::scratch_bytes).run(kernel.teams(), kernel));
  }
};

/// Viscosity is fixed at compile time, which halves the number of kernels.
template <class Passes, bool Viscous> struct Simulated {
  template <class Real, Axis A, bool>
  using type = SimulatedPass<typename Passes::template type<Real, A, Viscous>>;
};

/// Each grid is `length` cells long, which should be three tiles, and its lines do not fill the
/// last team.
template <class Real, class Passes, bool Viscous>
void expect_right_bits(Problem problem, int length) {
  problem.viscosity = Viscous ? 75 : 0;
  for (const auto& [nx, nz] : {std::pair{length, 13}, {13, length * 3 / 4}}) {
    expect_bits_of_staged<Real, FusedSweeps<Real, Simulated<Passes, Viscous>>>(problem, nx, nz,
                                                                               world());
  }
}

TEST(GpuTeams, GiveTheBitsOfStagedWithEachForcingAndEachKindOfWall) {
  Problem problem = standard_case("collision");
  problem.wind = 15;
  problem.updraft = 0.03;
  problem.inflow = 50;
  for (const WallKind walls : {WallKind::copy, WallKind::linear}) {
    problem.walls = walls;
    expect_right_bits<double, GpuPasses<1>, false>(problem, 430);
    expect_right_bits<double, SmallGpuPasses<2>, false>(problem, 222);
  }
}

/// The cold bubble needs two square roots, and the warm one needs one. Other tiles need none.
TEST(GpuTeams, GiveThoseBitsWhereThePressureLeavesItsPolynomial) {
  Problem problem = standard_case("thermal");
  problem.bubbles = {{40, 3000, 5000, 2500, 1500}, {-70, 11000, 5000, 2500, 1500}};
  expect_right_bits<double, GpuPasses<1>, false>(problem, 430);
}

TEST(GpuTeams, GiveThoseBitsInSinglePrecisionWithViscosity) {
  expect_right_bits<float, GpuPasses<1>, true>(standard_case("collision"), 300);
  expect_right_bits<float, GpuPasses<2>, true>(standard_case("collision"), 300);
}

TEST(GpuTeams, TilesCoverAnySpanOnceAndHoldWhatTheyRead) {
  std::mt19937 random(1);
  const auto below = [&](int limit) { return static_cast<int>(random() % limit); };
  for (int trial = 0; trial < 5000; ++trial) {
    Pass<double, Axis::z> pass{};
    pass.stage_count = 3 + 3 * below(2);
    pass.k0 = below(2) * 50;
    pass.span.begin = below(2) * 20;
    pass.span.end = pass.span.begin + 1 + below(500);
    pass.domain.nz = pass.k0 + pass.span.end + below(2) * 20;
    const TileCover cover(pass, group_lanes * (2 + below(6)));
    int written = pass.span.begin;
    for (int n = 0; n < cover.count(); ++n) {
      const Range own = cover.own(n);
      ASSERT_EQ(own.begin, written);
      ASSERT_GT(own.size(), 0);
      ASSERT_LE(cover.held(n).begin, std::max(own.begin - pass.reach(), -pass.k0));
      ASSERT_GE(cover.held(n).end, std::min(own.end + pass.reach(), pass.domain.nz - pass.k0 + 1));
      written = own.end;
    }
    ASSERT_EQ(written, pass.span.end);
  }
}

TEST(GpuTeams, TheSimulationShowsAMissingBarrier) {
  for (const bool waits : {true, false}) {
    int stale = 0;
    SimulatedTeams teams(64, 64 * sizeof(int));
    EXPECT_TRUE(teams.run(2, [&](const SimulatedTeams::Member& team) {
      auto* const slots = static_cast<int*>(team_scratch(team, 64 * sizeof(int)));
      slots[team.team_rank()] = team.team_rank();
      if (waits) team.team_barrier();
      stale += slots[team.team_rank() / 2] == team.team_rank() / 2 ? 0 : 1;
    }));
    EXPECT_EQ(stale, waits ? 0 : 63);
  }
  EXPECT_FALSE(SimulatedTeams(2, 0).run(1, [](const SimulatedTeams::Member& team) {
    if (team.team_rank() == 0) team.team_barrier();
  }));
}

}  // namespace
}  // namespace squall::test
