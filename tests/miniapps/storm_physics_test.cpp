// The turbulence against answers that are worked out by hand, and the checks in single precision.

#include <miniapps/storms.hpp>

#include <storm/checks/checks.hpp>

namespace squall::storm {
namespace {

using namespace test;

/// Dry air on cells of 400 x 250 x 100 m, with a uniform shear and a buoyancy frequency.
Problem sheared(double shear, double frequency, std::int64_t ny = 3) {
  Problem p = with_choices(standard_case("thermal"), 2);
  p.nx = 4;
  p.ny = ny;
  p.nz = 8;
  p.length = 1600;
  p.width = 250.0 * static_cast<double>(ny);
  p.height = 800;
  p.bubbles.clear();
  std::vector<Sounding::Level> levels;
  for (int n = 0; n <= 16; ++n) {
    const double z = 50.0 * n;
    levels.push_back(
        {z, 300 * std::exp(frequency * frequency * z / 9.81), 0.6 * shear * z, -0.8 * shear * z});
  }
  p.sounding = {1000, levels};
  p.dt = 1;
  p.sound_steps = 4;
  return p;
}

/// Km between the layers 3 and 4, from the momentum that the air below gains in a step.
double viscosity_in(const Problem& p, const Variant& variant, double shear) {
  Solver solver(p, variant, alone());
  const Values before = values_of(solver, rho_u);
  take_steps(solver, 1);
  const Values after = values_of(solver, rho_u);
  const auto layer = static_cast<std::size_t>(p.nx * p.ny);
  double below = 0;
  double all = 0;
  for (std::size_t k = 0; k < 8; ++k) {
    all += after[k * layer] - before[k * layer];
    if (k == 3) below = all;
  }
  EXPECT_NEAR(all, 0, 1e-12);  // The floor and the lid hold no stress.
  const double density = (solver.background()[3].rho + solver.background()[4].rho) / 2;
  return below * p.spacing(along_z) / p.dt / (density * 0.6 * shear);
}

TEST(StormTurbulence, AShearCarriesTheStressOfSmagorinskyAndLilly) {
  for (const Variant& variant : variants()) {
    const double length = 0.178 * std::cbrt(400.0 * 250 * 100);
    EXPECT_NEAR(viscosity_in(sheared(0.02, 0), variant, 0.02) / (length * length * 0.02), 1, 1e-6);
    EXPECT_NEAR(viscosity_in(sheared(0.02, 0.01), variant, 0.02) / (length * length * 0.01), 1,
                2e-3);
    EXPECT_EQ(viscosity_in(sheared(0.02, 0.012), variant, 0.02), 0);
    const double in_a_plane = 0.178 * 0.178 * 400 * 100;
    EXPECT_NEAR(viscosity_in(sheared(0.02, 0, 1), variant, 0.02) / (in_a_plane * 0.02), 1, 1e-6);
  }
}

TEST(StormTurbulence, ALongStepLimitsTheMixing) {
  Problem p = sheared(0.1, 0);
  p.dt = 8;
  p.sound_steps = 20;
  const double sharpness = 1 / 16e4 + 1 / 6.25e4 + 1 / 1e4;
  for (const Variant& variant : variants())
    EXPECT_NEAR(2 * 3 * viscosity_in(p, variant, 0.1) * p.dt * sharpness, 0.5, 1e-4);
}

TEST(StormTurbulence, WaterMixesThreeTimesAsFastAsMomentum) {
  Problem p = sheared(0.02, 0);
  std::vector<Sounding::Level> levels = p.sounding.levels();
  for (Sounding::Level& level : levels) level.vapour = 1;
  p.sounding = {1000, levels};
  for (const Variant& variant : variants()) {
    const Solver solver(p, variant, alone());
    Values trace(values_of(solver, rho).size());
    std::fill_n(trace.begin() + 4 * 12, 12, 1e-12 * solver.background()[4].rho);
    set_values(solver, rho_qr, trace);
    solver.stepper().move(p.dt, Frame::ground);
    const double share = solver.layers(Quantity::qr, {3, 1})[0] / 1e-12;
    EXPECT_NEAR(share / (3 * viscosity_in(p, variant, 0.02) * p.dt / 1e4), 1, 0.01);
  }
}

// The supercell's air is stable while it is clear, and unstable once it counts as saturated.
TEST(StormTurbulence, OnlyCloudMakesConditionallyUnstableAirMix) {
  Problem p = with_choices(cloudburst(3, 2), 2);
  p.bubbles.clear();
  for (const Variant& variant : variants()) {
    for (const double qc : {5e-7, 2e-6}) {
      const Solver solver(p, variant, alone());
      Values cloud_water(values_of(solver, rho).size());
      std::fill_n(cloud_water.begin() + 6 * 6, 6, qc);
      set_values(solver, rho_qc, cloud_water);
      const double before = solver.layers(Quantity::qv, {7, 1})[0];
      solver.stepper().move(p.dt, Frame::ground);
      EXPECT_EQ(solver.layers(Quantity::qv, {7, 1})[0] > 1.0005 * before, qc > 1e-6) << qc;
    }
  }
}

// In each step, the flux through one face of one cell leaves it and does not arrive.
TEST(Storm, ALostFluxFailsTheChecksInSinglePrecision) {
  for (const Variable lost : {rho, rho_qv, rho_qc}) {
    Solver solver(icestorm(16, 12, 20), tuned_kernels(), alone());
    const NamedTotals at_start = conserved_totals(solver);
    constexpr int steps = 5;
    const Layer& air = solver.background()[0];
    const double crossing = std::abs(air.u) * solver.problem().dt / 1000;
    for (int step = 0; step < steps; ++step) {
      take_steps(solver, 1);
      Values values = values_of(solver, lost);
      values[0] -= crossing * (lost == rho ? air.rho : values[0]);
      if (lost != rho_qc) set_values(solver, lost, values);  // That one is the control.
    }
    Result result;
    result.metrics.emplace_back("time", steps * solver.problem().dt);
    judge_totals(solver, at_start, result);
    const Drifts allowed = allowed_drifts(solver.problem(), steps);
    EXPECT_EQ(std::abs(result.metric("d_mass")) > 100 * allowed.mass, lost == rho);
    EXPECT_EQ(std::abs(result.metric("d_water")) > 100 * allowed.water, lost == rho_qv);
    EXPECT_EQ(result.verdict() == Verdict::pass, lost == rho_qc);
  }
}

}  // namespace
}  // namespace squall::storm
