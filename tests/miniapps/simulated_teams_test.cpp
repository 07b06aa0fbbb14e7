// The weather kernels for GPUs, in the very shapes that a GPU runs, on the host.

#include <weather/tuned/fused.hpp>
#include <weather/tuned/pass_teams.hpp>

#include <miniapps/bits_of_staged.hpp>
#include <support/simulated_teams.hpp>

namespace squall::test {
namespace {

using namespace weather;

template <class Kernel> struct SimulatedPass {
  static_assert(Kernel::team_size % lanes_of(Backend::hip) == 0, "a wavefront would be part idle");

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

/// Each grid takes three tiles along one axis, and its lines do not fill the last team.
template <class Real, class Passes, bool Viscous> void expect_right_bits(Problem problem) {
  problem.viscosity = Viscous ? 75 : 0;
  for (const auto& [nx, nz] : {std::pair{490, 13}, {27, 230}}) {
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
    expect_right_bits<double, GpuPasses, false>(problem);
    expect_right_bits<double, SmallGpuPasses, false>(problem);
  }
}

TEST(GpuTeams, GiveThoseBitsInSinglePrecisionWithViscosity) {
  expect_right_bits<float, GpuPasses, true>(standard_case("collision"));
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
