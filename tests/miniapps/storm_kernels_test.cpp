#include <miniapps/storms.hpp>
#include <support/simulated_teams.hpp>

#include <storm/microphysics/ice.hpp>
#include <storm/reference/warm_rain.hpp>
#include <storm/tuned/gpu_loops.hpp>
#include <storm/tuned/stepper.hpp>

namespace squall::storm {
namespace {

TEST(Storm, BothVariantsGiveKesslersThreeRows) {
  // theta, qv, qc, qr, rho and the Exner function, and then the first four after 5 s
  const double rows[3][10]{
      {305, 0.014, 0.002, 0.001, 1.0, 0.94, 306.678333368, 0.0133670534934, 0.00257722966502,
       0.00105571684154},
      {302, 0.008, 0, 0.002, 1.1, 0.98, 301.893542003, 0.00804185672932, 0, 0.00195814327068},
      {305, 0.011, 0.0001, 0, 1.0, 0.95, 304.737629218, 0.0111, 0, 0}};
  for (const auto& row : rows) {
    const MoistAir<double, 3> before{
        row[0], {row[1], row[2], row[3]}, row[4], row[5], 1e5 * std::pow(row[5], 1003 / 287.0)};
    for (const auto& after : {reference::Plain<Kessler>::converted(before, 5.0, {1003, 4093}),
                              Kessler::converted(before, 5.0, {1003, 4093})}) {
      EXPECT_NEAR(after.theta, row[6], 1e-9);
      EXPECT_NEAR(after.q[vapour], row[7], 1e-13);
      EXPECT_NEAR(after.q[cloud], row[8], 1e-14);
      EXPECT_NEAR(after.q[rain], row[9], 1e-14);
    }
  }
}

TEST(Storm, TheSeriesOfThePressureHasItsStatedAccuracy) {
  for (int n = -50; n <= 50; ++n) {
    const double exact = std::expm1(1.4 * std::log1p(n / 100.0));
    EXPECT_NEAR(tuned::excess_by_series(n / 100.0), exact,
                std::abs(exact) * (std::abs(n) <= 15 ? 1e-15 : 2e-8));
    EXPECT_NEAR(tuned::excess_by_series(static_cast<float>(n) / 100), exact,
                std::abs(exact) * (std::abs(n) <= 15 ? 2e-7 : 2e-5));
  }
}

/// Runs the loops that are written for GPUs on the host.
struct OnHost {
  template <int resident, class Functor>
  static void threads(const DefaultExec& /*exec*/, const std::string& /*label*/, Index count,
                      const Functor& functor) {
    for (Index thread = count - 1; thread >= 0; --thread) functor(thread);
  }

  template <class Functor>
  static void teams(const DefaultExec& /*exec*/, const std::string& /*label*/,
                    const Functor& functor) {
    ASSERT_LE(functor.scratch_bytes(), 47U << 10);
    test::SimulatedTeams teams(tuned::team_size, functor.scratch_bytes());
    ASSERT_TRUE(teams.run(functor.teams(), functor));
  }
};

/// To spare the compiler, it has Kessler's scheme only in double precision, and ice only in single.
template <bool is_gpu = ExecTraits<>::is_gpu> Variant loops_for_gpus() {
  Variant variant = tuned_kernels();
  if constexpr (!is_gpu) {
    using Launcher = std::conditional_t<is_gpu, void, OnHost>;
    variant.make = [](const Setup& setup) -> std::unique_ptr<Stepper> {
      if (setup.problem.is_single)
        return std::make_unique<tuned::TunedStepper<tuned::GpuLoops<float, Launcher>, Ice>>(setup);
      return std::make_unique<tuned::TunedStepper<tuned::GpuLoops<double, Launcher>, Kessler>>(
          setup);
    };
  }
  return variant;
}

double tolerance_for(const Problem& p) {
  return !ExecTraits<>::is_gpu ? 0 : p.is_single ? 5e-3 : 1e-9;
}

// On a GPU they are the tuned kernels, so there the reference is the judge.
TEST(StormTeams, TheLoopsForGpusGiveTheBitsOfThoseForCpus) {
  unsigned seed = 0;
  for (const auto& [nx, ny, nz] :
       {std::array{35, 3, 40}, {70, 1, 41}, {68, 9, 3}, {9, 2, 2}, {5, 1, 170}, {2, 1, 1024}}) {
    std::mt19937 random(++seed);
    Problem p = with_choices(random_problem(random), std::array{0U, 7U, 2U, 7U, 5U, 2U, 0U}[seed]);
    p.nx = nx;
    p.ny = ny;
    p.nz = nz;
    p.length = 1000.0 * nx;
    p.width = 900.0 * ny;
    p.height = std::min(20000, 500 * nz);
    p.dt = std::min(4.0, p.spacing(along_z) / 50);
    Solver usual(p, find_variant(ExecTraits<>::is_gpu ? "reference" : "tuned"), test::alone());
    Solver teams(p, loops_for_gpus(), test::alone().with_loopback(true));
    for (Solver* const solver : {&usual, &teams}) {
      disturb(*solver, seed);
      take_steps(*solver, 1, frame_for(seed));
    }
    for (int v = 0; v < variables_of(usual); ++v)
      EXPECT_LE(distance(values_of(usual, v), values_of(teams, v)), tolerance_for(p))
          << nz << ' ' << v;
  }
}

// The loops for GPUs skip nothing. A wind carries each speck to the far end of its stencils.
TEST(StormTeams, SkippingClearRowsChangesNoBit) {
  unsigned seed = 0;
  for (const auto& [nx, ny, nz] :
       {std::array{6, 30, 24}, {1100, 1, 16}, {1100, 8, 2}, {1, 40, 40}}) {
    std::mt19937 random(++seed);
    Problem p = with_choices(cloudburst(nx, ny, nz), seed == 1 ? 7 : 0);
    p.height = 250.0 * nz;
    p.viscosity = seed % 2 * 300;
    p.dt = 4;
    Solver usual(p, find_variant(ExecTraits<>::is_gpu ? "reference" : "tuned"), test::alone());
    Solver teams(p, loops_for_gpus(), test::alone());
    for (Solver* const solver : {&usual, &teams}) disturb(*solver, seed);
    for (int v = rho_qc; v < rho_qv + usual.species_count(); ++v) {
      Values specks(values_of(usual, v).size());
      specks[random() % specks.size()] = 1e-3;
      // Across the periodic side, these are at the end of the reach of another strip.
      for (std::size_t row = 0; nx > 1000 && row < 16; row += 2)
        specks[row * nx + (v == rho_qc ? 2 : nx - 3)] = 2e-3;
      for (Solver* const solver : {&usual, &teams}) set_values(*solver, v, specks);
    }
    for (Solver* const solver : {&usual, &teams}) take_steps(*solver, 1);
    for (int v = 0; v < variables_of(usual); ++v)
      EXPECT_LE(distance(values_of(usual, v), values_of(teams, v)), tolerance_for(p))
          << nx << ' ' << v;
  }
}

}  // namespace
}  // namespace squall::storm
