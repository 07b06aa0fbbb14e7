// Searches for steps that let noise grow.

#include <miniapps/storms.hpp>

#include <storm/checks/noise.hpp>

#include <squall/simulation/identity.hpp>

#include <numbers>

namespace squall::storm {
namespace {

using namespace test;

/// How many a test tries.
unsigned seeds(unsigned usual) {
  const char* const full = std::getenv("SQUALL_FULL_SIZE");
  return full != nullptr && *full == '1' ? 200 : usual;
}

/// Dry, stable air with a bubble of 0.1 K. The wind is uniform, or has a shear or a jet, and
/// reaches up to 100 m/s in any direction. The Richardson number is at least 1.
Problem ripple_in_a_wind(unsigned seed) {
  std::mt19937 random(seed);
  const auto from = [&](double least, double most) {
    return least + (most - least) * std::ldexp(random(), -32);
  };
  Problem p = standard_case("supercell");
  const bool is_flat = seed % 2 == 0;
  const double dx = 100 * std::pow(40, from(0, 1));
  p.nx = is_flat ? 24 : 12;
  p.ny = is_flat ? 1 : 10;
  p.nz = static_cast<std::int64_t>(from(16, is_flat ? 41 : 29));
  p.length = static_cast<double>(p.nx) * dx;
  p.width = static_cast<double>(p.ny) * dx * from(0.8, 1.25);
  p.height = std::min(20000.0, static_cast<double>(p.nz) * from(200, 800));
  p.damping = from(0, 1) < 0.5 ? 0 : 0.2;
  p.bubbles = {{0.1, p.length / 2, 0.4 * p.height, 4 * dx, 0.15 * p.height, p.width / 2, 4 * dx}};

  const double frequency = from(0.01, 0.02);
  const double fastest = from(5, 100);
  const double direction = from(0, 2 * std::numbers::pi);
  const double lost_direction = direction + from(-0.5, 0.5);
  const int shape = static_cast<int>(seed / 2 % 3);
  std::vector<Sounding::Level> levels;
  for (int n = 0; n <= 100; ++n) {
    const double z = n * p.height / 100;
    const double lost = std::array{0.0, std::min(fastest, frequency * p.height) * (1 - n / 100.0),
                                   std::min(fastest, 0.28 * frequency * p.height) *
                                       (1 - std::exp(-std::pow((n - 55) / 25.0, 2)))}[shape];
    levels.push_back({z, 300 * std::exp(frequency * frequency * z / 9.81),
                      fastest * std::cos(direction) - lost * std::cos(lost_direction),
                      fastest * std::sin(direction) - lost * std::sin(lost_direction)});
  }
  p.sounding = {1000, levels};
  return with_safe_steps(p);
}

/// The largest departures of the horizontal and of the vertical wind in the last ten minutes of
/// four hours. One moment would catch the two runs at different phases of the waves.
std::array<double, 2> motion_after_four_hours(const Problem& p) {
  Solver solver(p, tuned_kernels(), alone());
  NoiseWatch noise(solver);
  const std::int64_t a_minute = std::llround(60 / p.dt);
  std::array<double, 2> motion{};
  for (std::int64_t step = 0; step < 240 * a_minute; ++step) {
    solver.step(p.dt, static_cast<double>(step) * p.dt);
    if ((step + 1) % a_minute != 0 || step < 230 * a_minute) continue;
    noise.look();
    for (const Quantity wind : {Quantity::u, Quantity::v, Quantity::w}) {
      const Values values = solver.layers(wind, {0, p.nz});
      double& largest = motion[wind == Quantity::w ? 1 : 0];
      for (std::size_t n = 0; n < values.size(); ++n) {
        const Layer& air = solver.background()[n / (p.nx * p.ny)];
        const double usual = wind == Quantity::u ? air.u : wind == Quantity::v ? air.v : 0;
        if (!(std::abs(values[n] - usual) <= largest)) largest = std::abs(values[n] - usual);
      }
    }
  }
  EXPECT_NE(noise.check().state, Check::State::failed);
  return motion;
}

// The ranks share the seeds. A short test takes only strong winds that need few steps.
TEST(StormWinds, ASixthOfTheAutomaticStepLeavesAsMuchMotionAfterFourHours) {
  const bool is_full = seeds(0) > 0;
  for (unsigned seed = 0, tried = 0; tried < seeds(8); ++seed) {
    Problem p = ripple_in_a_wind(seed);
    const bool is_windy = StepLimits(p, background_of(p)).mach() > 0.15;
    if (!is_full && (!is_windy || p.cell_count() * p.sound_steps / p.dt > 4000)) continue;
    if (static_cast<int>(tried++) % world().size() != world().rank()) continue;
    SCOPED_TRACE(text("seed ", seed, ":\n", identity_of(p.fields())));
    const std::array<double, 2> usual = motion_after_four_hours(p);
    const std::array<double, 2> single = motion_after_four_hours(with_choices(p, 4));
    p.dt /= 6;
    p.sound_steps = StepLimits(p, background_of(p)).usual_sound_steps(p.dt);
    const std::array<double, 2> finer = motion_after_four_hours(p);
    std::printf("seed %u: ratios of %.2f across and %.2f up\n", seed, usual[0] / finer[0],
                usual[1] / finer[1]);
    for (const auto& motion : {usual, single}) {
      EXPECT_LT(motion[0], 2 * finer[0]);
      EXPECT_LT(motion[1], 2 * finer[1]);
    }
  }
}

Problem ripple_in_a_gale() {
  Problem p = standard_case("supercell");
  p.nx = 32;
  p.ny = 1;
  p.length = 32000;
  p.wind_x = 40;
  p.bubbles = {{0.1, 16000, 8000, 4000, 2000, 0, INFINITY}};
  return with_safe_steps(p);
}

TEST(StormLong, TheCheckOfNoiseFailsWhereTheGroundsFrameIsKeptForTooLong) {
  for (const int sound_steps : {4, 16}) {
    for (const Frame frame : {Frame::ground, Frame::wind}) {
      Problem p = ripple_in_a_gale();
      p.sound_steps = sound_steps;
      Solver solver(p, tuned_kernels(), alone());
      NoiseWatch noise(solver);
      for (int look = 0; look < 5; ++look) {
        take_steps(solver, 256, frame);
        noise.look();
      }
      const bool is_noisy = frame == Frame::ground;
      EXPECT_EQ(solver.extremes(Quantity::w).max > 0.1, is_noisy);
      EXPECT_EQ(noise.check().state, is_noisy ? Check::State::failed : Check::State::passed);
    }
  }
}

// Noise would depend on the step.
TEST(StormLong, HalfTheAutomaticStepGivesTheSameFlowInRandomProblems) {
  for (unsigned seed = 0; seed < seeds(12); ++seed) {
    std::mt19937 random(seed);
    const auto from = [&](double least, double most) {
      return std::uniform_real_distribution(least, most)(random);
    };
    Problem p = standard_case(std::array{"supercell", "thermal", "density-current"}[seed % 3]);
    p.nx = 20;
    p.ny = seed % 2 == 0 ? 1 : 10;
    p.nz = static_cast<std::int64_t>(from(12, 40));
    p.length = 20 * 200 * std::pow(30, from(0, 1));
    p.width = p.length * from(0.3, 0.8);
    p.wind_x = from(-90, 90);
    p.wind_y = from(-35, 35);
    p.viscosity = seed % 4 < 2 ? 0 : std::pow(10, from(1, 4));
    p.bubbles = {{from(2, 10) * (seed % 3 == 2 ? -1 : 1), p.length / 2, 2500, 0.35 * p.length, 2500,
                  p.width / 2, 0.45 * p.width}};
    p = with_safe_steps(p);
    const Result usual = result_of(p, 120, alone());
    p.dt /= 2;
    const Result finer = result_of(p, 240, alone());
    SCOPED_TRACE(text("seed ", seed, ", and with half the step:\n", identity_of(p.fields())));
    EXPECT_EQ(usual.verdict(), Verdict::pass);
    const auto range = [](const Result& r, const std::string& of) {
      return r.metric(of + "_max") - r.metric(of + "_min");
    };
    EXPECT_NEAR(range(usual, "w") / range(finer, "w"), 1, 0.15);
    EXPECT_NEAR(range(usual, "theta") / range(finer, "theta"), 1, 0.15);
  }
}

// A step that only suits the advection would let the sound grow by a tenth each time.
TEST(StormLong, AStrongWindDoesNotAmplifyTheSound) {
  for (const double wind : {55, 70, 90, 120}) {
    Problem p = standard_case("thermal");
    p.nx = 16;
    p.nz = 6;
    p.wind_x = wind;
    p.bubbles = {{1e-3, 10000, 4000, 2000, 3000}};
    const Result result = result_of(with_safe_steps(p), 600, alone());
    EXPECT_EQ(result.verdict(), Verdict::pass) << wind;
    EXPECT_LT(result.metric("w_max"), 0.5) << wind;
  }
}

}  // namespace
}  // namespace squall::storm
