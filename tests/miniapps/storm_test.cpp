#include <miniapps/storms.hpp>

#include <squall/pool/device_pool.hpp>

namespace squall::storm {
namespace {

using namespace test;

/// The supercell's air, in which a strong bubble soon makes it rain.
Problem small_storm() {
  Problem p = cloudburst(14, 12, 16);
  p.height = 16000;
  p.bubbles = {{6, 6500, 1400, 4000, 1400, 5000, 3500}};
  return with_safe_steps(p);
}

TEST(Storm, TheBackgroundIsTheCasesAirInBalance) {
  const Background air = background_of(standard_case("supercell"));
  ASSERT_EQ(air.size(), 40U);
  const auto weight = [](const Layer& layer) { return 9.81 * 250 * layer.rho * (1 + layer.qv); };
  for (int k = 0; k < 40; ++k) {
    const Layer& l = air[k];
    const double z = 250 + 500 * k;
    const double s = std::pow(z / 12000, 1.25);
    const double T = l.theta * std::pow(l.pressure / 1e5, 287 / 1004.5);
    const double qs = 380 / l.pressure * std::exp(17.27 * (T - 273) / (T - 36));
    const double angle = M_PI / 2 * std::min(z / 2000, 1.0);
    EXPECT_NEAR(l.pressure + weight(l), k == 0 ? 1e5 : air[k - 1].pressure - weight(air[k - 1]),
                1e-9);
    EXPECT_NEAR(l.pressure, l.rho * (287 + 461.5 * l.qv) * T, 1e-9);
    EXPECT_NEAR(l.theta,
                z < 12000 ? 300 + 43 * s : 343 * std::exp(9.81 * (z - 12000) / (213 * 1004.5)),
                1e-11);
    EXPECT_NEAR(l.qv, std::min(0.014, (z < 12000 ? 1 - 0.75 * s : 0.25) * qs), 1e-15);
    EXPECT_NEAR(l.u, z < 2000 ? 7 * (1 - std::cos(angle)) - 12.5 : std::min(0.006 * z - 17.5, 18.5),
                1e-13);
    EXPECT_NEAR(l.v, 7 * std::sin(angle) - 3, 1e-13);
    EXPECT_NEAR(l.damping, k > 30 ? 0.2 * std::pow(std::sin(M_PI / 20 * (k - 30)), 2) : 0, 1e-15);
  }
}

TEST(Storm, UndisturbedAirStaysAsItIsToTheBit) {
  for (const Case& each : cases()) {
    for (const Variant& variant : variants()) {
      for (unsigned number = 0; number < choices + 1; ++number) {
        Problem p = with_choices(standard_case(each.name), number);
        p.nx = 5;
        p.ny = std::min<std::int64_t>(p.ny, 3);
        p.nz = 9;
        p.bubbles.clear();
        p.wave = 0;
        p.viscosity = number % 3 == 2 ? 500 : 0;
        p.wind_x = number % 4 == 3 ? 7.3 : 0;
        Solver solver(with_safe_steps(p), variant, alone());
        const std::uint64_t before = solver.digest();
        take_steps(solver, 2);
        take_steps(solver, 2, Frame::wind);
        EXPECT_EQ(solver.digest(), before) << each.name << ' ' << variant.name << ' ' << number;
      }
    }
  }
}

TEST(Storm, TunedAgreesWithReferenceAndBothKeepTheWaterOnRandomStates) {
  for (unsigned seed = 0; seed < 52; ++seed) {
    std::mt19937 random(seed);
    const Problem p = with_choices(random_problem(random), seed < 24 ? 0 : 1 + seed % 7);
    SCOPED_TRACE(text("seed ", seed));
    Solver fast(p, tuned_kernels(), alone());
    Solver plain(p, find_variant("reference"), alone());
    for (Solver* const solver : {&fast, &plain}) {
      disturb(*solver, seed);
      const Totals before = solver->totals();
      take_steps(*solver, 2, frame_for(seed));
      EXPECT_NEAR(solver->totals().water / before.water, 1, p.is_single ? 5e-8 : 2e-15);
      EXPECT_NEAR(
          (solver->totals().mass_departure - before.mass_departure) / solver->background_mass(), 0,
          p.is_single ? 2e-9 : 1e-16);
      for (int v = rho_qv; v < variables_of(*solver); ++v)
        EXPECT_GE(std::ranges::min(values_of(*solver, v)), 0);
    }
    for (int v = 0; v < variables_of(fast); ++v)
      EXPECT_LT(distance(values_of(plain, v), values_of(fast, v)), p.is_single ? 1e-3 : 1e-11) << v;
  }
}

TEST(Storm, RainFallsInSeveralPartsInALongStep) {
  Problem p = cloudburst(2, 1, 30);
  p.height = 1500;
  p.bubbles.clear();
  Values rain_water(std::size_t{2} * 30);
  rain_water.back() = 0.01;
  for (const Variant& variant : variants()) {
    const Solver solver(p, variant, alone());
    set_values(solver, rho_qr, rain_water);
    solver.stepper().precipitate(10);  // At 20 m/s, that is four cells.
    const Values after = values_of(solver, rho_qr);
    EXPECT_GT(after[2 * 25 + 1], 0);
    EXPECT_EQ(after[2 * 24 + 1], 0);
    double fallen = 0;  // in cells, on average
    for (int k = 0; k < 30; ++k) fallen += (29 - k) * after[2 * k + 1] / 0.01;
    EXPECT_NEAR(50 * fallen / 10, 7.3, 0.5);  // 0.01 kg/m^3 falls at 8.1 m/s, and less is slower.
  }
}

// At each step a twin takes the storm's state, with the tracer in place of the cloud. Its units are
// so small that it weighs nothing.
TEST(StormLong, ATracerThatIsOneStaysOneInAFullStorm) {
  constexpr double unit = 0x1p-60;
  Solver storm(small_storm(), tuned_kernels(), alone());
  Solver twin(storm.problem(), tuned_kernels(), alone());
  Values tracer(values_of(storm, rho).size(), 1.0);
  const std::size_t layer = tracer.size() / storm.background().size();
  double updraft = 0;
  for (int step = 0; step < 150; ++step) {
    for (int v = 0; v < variables_of(storm); ++v) set_values(twin, v, values_of(storm, v));
    Values amount = values_of(storm, rho);
    for (std::size_t n = 0; n < amount.size(); ++n)
      amount[n] = unit * tracer[n] * (storm.background()[n / layer].rho + amount[n]);
    set_values(twin, rho_qc, amount);
    twin.stepper().move(storm.problem().dt, frame_for(step));
    tracer = twin.layers(Quantity::qc, {0, storm.problem().nz});
    for (double& value : tracer) value /= unit;
    take_steps(storm, 1);
    updraft = std::max(updraft, storm.extremes(Quantity::w).max);
  }
  EXPECT_GT(updraft, 10);
  EXPECT_GT(storm.rain(), 1e5);
  EXPECT_LT(distance(Values(tracer.size(), 1.0), tracer), 2e-14);
}

/// Turns a problem about the vertical, so that (x, y) goes to (width - y, x).
Problem turned(Problem p) {
  for (Bump& b : p.bubbles)
    b = {b.amplitude, p.width - b.y, b.z, b.radius_y, b.radius_z, b.x, b.radius_x};
  std::vector<Sounding::Level> levels = p.sounding.levels();
  for (Sounding::Level& level : levels) level.wind = -std::exchange(level.wind_y, level.wind);
  p.sounding = {p.sounding.millibars(), levels};
  std::swap(p.nx, p.ny);
  std::swap(p.length, p.width);
  return p;
}

TEST(Storm, AProblemThatIsTurnedGivesTheTurnedAnswer) {
  for (const std::int64_t ny : {5, 1}) {
    Problem p = cloudburst(7, ny, 8);
    p.width *= 1.3;
    p.height = 6000;
    p.viscosity = 100;
    p.is_turbulent = true;
    p.sounding = {1000, {{0, 300, -9, 2, 14}, {2000, 304, 1, 7, 11}, {6000, 318, 15, -4, 1}}};
    Solver first(p, tuned_kernels(), alone());
    Solver second(turned(p), tuned_kernels(), alone());
    for (const Frame frame : {Frame::ground, Frame::wind}) {
      take_steps(first, 5, frame);
      take_steps(second, 5, frame);
    }
    EXPECT_GT(first.rain(), 0);
    using enum Quantity;
    for (const auto& [from, to, sign] : {std::tuple{u, v, 1},
                                         {v, u, -1},
                                         {w, w, 1},
                                         {theta, theta, 1},
                                         {qv, qv, 1},
                                         {qc, qc, 1},
                                         {qr, qr, 1}}) {
      const Values there = first.layers(from, {0, p.nz});
      Values expected(there.size());
      for (std::int64_t n = 0; n < std::ssize(there); ++n)
        expected[(n / p.nx / ny * p.nx + n % p.nx) * ny + ny - 1 - n / p.nx % ny] = sign * there[n];
      EXPECT_LT(distance(expected, second.layers(to, {0, p.nz})), 1e-11) << static_cast<int>(from);
    }
  }
}

TEST(Storm, AVariantStatesTheMemoryThatItTakes) {
  for (const Variant& variant : variants()) {
    for (const Problem& p : {cloudburst(40, 24, 20), icestorm(40, 24, 20)}) {
      const std::size_t before = pool_stats().live_bytes;
      const Solver solver(p, variant, alone());
      const auto taken = static_cast<double>(pool_stats().live_bytes - before);
      EXPECT_THAT(solver.bytes() / taken, AllOf(testing::Ge(1), testing::Le(1.5))) << variant.name;
    }
  }
  const Problem usual = standard_case("supercell");
  EXPECT_LT(tuned_kernels().bytes(usual, 128, 128) / usual.cell_count(), 350);
}

TEST(Storm, TheAutomaticStepCarriesAnUpdraftOf70OnAnyGrid) {
  std::mt19937 random(7);
  const auto spacing = [&] { return 20 * std::pow(400, std::uniform_real_distribution()(random)); };
  for (int trial = 0; trial < 40; ++trial) {
    Problem p = standard_case(trial % 2 == 0 ? "supercell" : "squall-line");
    p.length = static_cast<double>(p.nx) * spacing();
    p.width = static_cast<double>(p.ny) * spacing();
    p.nz = std::uniform_int_distribution(10, 200)(random);
    p = with_safe_steps(p);
    const double per_dx = p.per_spacing(along_x);
    const double per_dy = p.per_spacing(along_y);
    EXPECT_LE(p.dt * (70 * p.per_spacing(along_z) + 40 * per_dx + 30 * per_dy), 1.42) << trial;
    EXPECT_LE(p.dt / p.sound_steps * 360 * std::max(per_dx, per_dy), 0.6 + 1e-9) << trial;
    EXPECT_NEAR(std::remainder(60, p.dt), 0, 1e-9) << p.dt;
  }
  EXPECT_EQ(with_safe_steps(standard_case("supercell")).dt, 6);
}

TEST(StormSplit, AStormWithRainHasOneDigest) {
  for (const auto& [ny, viscosity, digest] : {std::tuple{13, 0, 0x5430f6156db4a5e3UL},
                                              {13, 200, 0x5a4f89a4997f0fd5UL},
                                              {1, 0, 0x6f0bcf00596b37ddUL}}) {
    Problem p = cloudburst(ny == 1 ? 29 : 14, ny, 14);
    p.height = 7000;
    p.viscosity = viscosity;
    p.sound_steps = viscosity > 0 ? 7 : 4;
    const Result result = result_of(p, 6, world());
    EXPECT_EQ(result.verdict(), Verdict::pass);
    EXPECT_GT(result.metric("rain_kg"), 0.01);
    EXPECT_EQ(digest_text(result.digest), digest_text(digest));
  }
}

TEST(StormSplit, EachChoiceOfPhysicsAndPrecisionHasOneDigest) {
  const std::array<const char*, choices> digests{
      "c527489592acdc80", "488944f2caef6049", "36fe333a9cd973e0", "cfbad2b183ea8e2a",
      "9349200ae27c29ea", "48e86574eb68ca6d", "694916f14123dffa", "bc463cd47de07e52"};
  for (unsigned number = 0; number < choices; ++number) {
    const Result result = result_of(with_choices(icestorm(13, 12, 14), number), 4, world());
    EXPECT_EQ(result.verdict(), Verdict::pass) << number;
    EXPECT_EQ(digest_text(result.digest), digests.at(number));
  }
}

TEST(StormSplit, ParcelsAndNoiseHaveOneDigestAndLeaveTheFlowAsItIs) {
  Config config;
  config.problem = cloudburst(13, 12, 10);
  config.problem.noise = 0.5;
  config.problem.seed = 7;
  config.problem.wind_x = 60;
  config.steps = 8;
  const std::uint64_t of_flow = run(config, Context(world())).digest;
  config.release.count = 2000;
  for (const bool loops_back : {false, true}) {
    const Result result = run(config, Context(world().with_loopback(loops_back)));
    EXPECT_EQ(result.verdict(), Verdict::pass);
    EXPECT_THAT(result.metrics,
                testing::Contains(Fields::value_type("fields_digest", digest_text(of_flow))));
    EXPECT_EQ(digest_text(result.digest), "d2feb5010631ee30");
  }
}

TEST(StormSplit, AStormInAGaleHasOneDigestWhenItChangesItsFrame) {
  Problem p = cloudburst(14, 13, 14);
  p.height = 7000;
  p.wind_x = 100;
  p.wind_y = -50;
  p.dt = 1;
  ASSERT_EQ(Solver(p, tuned_kernels(), world()).frame_at(0), Frame::ground);
  ASSERT_EQ(Solver(p, tuned_kernels(), world()).frame_at(90 * p.dt), Frame::wind);
  const Result result = result_of(p, 95, world());
  EXPECT_EQ(result.verdict(), Verdict::pass);
  EXPECT_EQ(digest_text(result.digest), "351dcbf6c78ab81b");
}

// Blocks of this size work on their interiors while the ghosts travel.
TEST(StormSplit, HalosThatLoopBackOrOverlapChangeNoBit) {
  for (const int ny : {20, 1}) {
    Problem p = cloudburst(std::int64_t{69} * world().size(), ny, 5);
    p.height = 2500;
    p.viscosity = 100;
    p.sound_steps = 5;
    p = with_choices(p, ny == 1 ? 2 : 7);
    Solver whole(p, tuned_kernels(), alone());
    Solver looped(p, tuned_kernels(), world().with_loopback(true));
    for (const Frame frame : {Frame::ground, Frame::wind}) {
      take_steps(whole, 2, frame);
      take_steps(looped, 2, frame);
    }
    EXPECT_EQ(whole.digest(), looped.digest());
  }
}

TEST(StormSplit, TheReferenceAndTheWaveDoNotDependOnTheSplitEither) {
  Problem wave = standard_case("exact-wave");
  wave.nx = 13;
  wave.ny = 12;
  wave.nz = 5;
  Problem rainy = cloudburst(13, 12, 6);
  rainy.height = 3000;
  for (const auto& [problem, kernels] : {std::pair{with_safe_steps(wave), "tuned"},
                                         {rainy, "reference"},
                                         {icestorm(13, 12, 10), "reference"}}) {
    Solver whole(problem, find_variant(kernels), alone());
    Solver split(problem, find_variant(kernels), world());
    for (const Frame frame : {Frame::ground, Frame::wind}) {
      take_steps(whole, 2, frame);
      take_steps(split, 2, frame);
    }
    EXPECT_EQ(whole.digest(), split.digest());
    EXPECT_EQ(whole.extremes(Quantity::v).min, split.extremes(Quantity::v).min);
  }
}

}  // namespace
}  // namespace squall::storm
