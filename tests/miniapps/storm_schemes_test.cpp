// The tuned kernels with other species, and with another type of value.

#include <miniapps/storms.hpp>

#include <storm/tuned/cpu_loops.hpp>
#include <storm/tuned/gpu_loops.hpp>
#include <storm/tuned/stepper.hpp>

namespace squall::storm {
namespace {

using SingleLoops =
    std::conditional_t<ExecTraits<>::is_gpu, tuned::GpuLoops<float>, tuned::CpuLoops<float>>;

/// It has two further species that it does not convert. The last of them falls at 5 m/s.
struct WithDust : Kessler {
  static constexpr int species_count = 5;
  enum : std::uint8_t { smoke = 3, dust };

  static std::array<Species, species_count> species() { return {}; }
  KOKKOS_FUNCTION static constexpr bool falls(int kind) { return kind == rain || kind == dust; }

  template <class Real, int N>
  KOKKOS_FUNCTION static Kokkos::Array<Real, N> fall_speeds(const FallingWater<Real, N>& water) {
    Kokkos::Array<Real, N> speeds{};
    if (water.Q[rain] > Real{negligible}) speeds = Kessler::fall_speeds(water);
    speeds[dust] = 5;
    return speeds;
  }
};

Solver dusty(const Problem& p, const Communicator& comm) {
  return {p, tuned::variant_with<SingleLoops, SchemeTable<WithDust>>(), comm};
}

Problem shallow_cloudburst(double viscosity) {
  Problem p = cloudburst(21, 13, 10);
  p.height = 5000;
  p.viscosity = viscosity;
  return p;
}

TEST(StormSchemes, FloatsAndTwoFurtherSpeciesGiveTheStormOfTheReference) {
  for (const double viscosity : {0, 200}) {
    Solver single = dusty(shallow_cloudburst(viscosity), test::alone());
    Solver plain(single.problem(), find_variant("reference"), test::alone());
    for (Solver* const solver : {&single, &plain}) {
      take_steps(*solver, 3);
      take_steps(*solver, 3, Frame::wind);
    }
    ASSERT_EQ(single.species_count(), 5);
    for (int v = 0; v <= rho_qr; ++v) {
      const double off = distance(values_of(plain, v), values_of(single, v));
      EXPECT_THAT(off, testing::AllOf(testing::Gt(1e-9), testing::Lt(1e-3))) << v;
    }
    EXPECT_NEAR(single.rain() / plain.rain(), 1, 1e-3);
    EXPECT_LT(single.bytes(),
              0.8 * Solver(single.problem(), tuned_kernels(), test::alone()).bytes());
  }
}

TEST(StormSchemes, AFurtherSpeciesMovesAsCloudDoesAndWeighsAsMuch) {
  Solver cloudy = dusty(shallow_cloudburst(200), test::alone());
  Solver smoky = dusty(cloudy.problem(), test::alone());
  Values puff(values_of(cloudy, rho).size());
  for (std::size_t n = 700; n < 1400; n += 3) puff[n] = 2e-3;
  set_values(cloudy, rho_qc, puff);
  set_values(smoky, rho_qv + int{WithDust::smoke}, puff);
  for (const Solver* const solver : {&cloudy, &smoky}) solver->stepper().move(4, Frame::ground);
  EXPECT_NE(values_of(cloudy, rho_qc), puff);
  EXPECT_EQ(values_of(cloudy, rho_qc), values_of(smoky, rho_qv + int{WithDust::smoke}));
  EXPECT_EQ(values_of(cloudy, rho_w), values_of(smoky, rho_w));
}

TEST(StormSchemes, AFurtherSpeciesFallsAtItsOwnSpeed) {
  Problem p = shallow_cloudburst(0);
  p.bubbles.clear();
  const Solver solver = dusty(p, test::alone());
  set_values(solver, rho_qv + int{WithDust::dust}, Values(values_of(solver, rho).size(), 1e-3));
  solver.stepper().precipitate(4);
  EXPECT_NEAR(solver.rain() / (p.length * p.width), 1e-3 * 5 * 4, 1e-8);
}

TEST(StormSplit, FloatsAndFurtherSpeciesHaveOneDigest) {
  Solver whole = dusty(shallow_cloudburst(200), test::alone());
  Solver split = dusty(whole.problem(), test::world().with_loopback(true));
  for (Solver* const solver : {&whole, &split}) {
    take_steps(*solver, 1);
    set_values(*solver, rho_qv + int{WithDust::dust}, values_of(*solver, rho_qc));
    take_steps(*solver, 2, Frame::wind);
  }
  EXPECT_EQ(whole.digest(), split.digest());
}

}  // namespace
}  // namespace squall::storm
