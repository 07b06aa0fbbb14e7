// The solver against exact answers.

#include <atmosphere/sounding_file.hpp>
#include <weather/checks/wave_check.hpp>
#include <weather/problem/background.hpp>
#include <weather/solver/variants.hpp>
#include <weather/weather.hpp>

#include <support/testing.hpp>

#include <cmath>
#include <random>

namespace squall::test {
namespace {

using namespace weather;
using atmosphere::parse_sounding;

constexpr std::array<const char*, 3> wave_errors{"error_dens", "error_wmom", "error_rhot"};

weather::Config wave_config(int nz, WallKind walls) {
  weather::Config config;
  config.problem = standard_case("exact-wave");
  config.problem.nx = std::int64_t{2} * nz;
  config.problem.nz = nz;
  config.problem.walls = walls;
  config.time = 300;
  return config;
}

// The expected errors are those of an independent NumPy program.
TEST(WeatherLong, TheExactWaveConvergesAtSecondOrderWithLinearWalls) {
  const Result coarse = run(wave_config(40, WallKind::linear), Context(alone()));
  const Result fine = run(wave_config(80, WallKind::linear), Context(alone()));
  const Result copied = run(wave_config(80, WallKind::copy), Context(alone()));
  const std::array<std::array<double, 3>, 3> expected{
      {{3.265e-3, 7.92e-4, 3.70e-3}, {2.855e-3, 6.66e-4, 1.17e-3}, {1.727e-2, 4.25e-3, 4.98e-3}}};
  for (int n = 0; n < 3; ++n) {
    const char* const name = wave_errors[n];
    EXPECT_GE(std::log2(coarse.metric(name) / fine.metric(name)), 1.9) << name;
    EXPECT_NEAR(coarse.metric(name) / expected[n][0], 1, 0.005) << name;
    EXPECT_NEAR(fine.metric(name) / expected[n][1], 1, 0.005) << name;
    EXPECT_NEAR(copied.metric(name) / expected[n][2], 1, 0.005) << name;
  }
  for (const Result& result : {coarse, fine, copied})
    EXPECT_THAT(result.checks, testing::Each(testing::Field(&Check::state, Check::State::passed)));
}

TEST(Weather, AWaveThatIsASecondLateFailsItsChecks) {
  const Problem problem = wave_config(80, WallKind::linear).problem;
  const Solver solver(problem, "tuned", alone());
  for (const double time : {0.0, 1.0}) {
    Result result;
    result.metrics = {{"time", time}};
    judge_wave(problem, solver, result);
    const auto state = time == 0 ? Check::State::passed : Check::State::failed;
    EXPECT_THAT(result.checks,
                AllOf(testing::SizeIs(3), testing::Each(testing::Field(&Check::state, state))));
  }
}

/// What is left after `time` of a vertical wind that changes its sign from each column to the next.
/// Only x is swept, along which nothing but the damping acts on that wind.
double left_of_shortest_wave(Problem p, const std::string& kernels, double time) {
  p.nx = p.nz = 8;
  p.bubbles.clear();
  Solver solver(p, kernels, alone());
  std::vector<double> signs(64, 1);
  for (std::size_t n = 1; n < signs.size(); n += 2) signs[n] = -1;
  solver.set_rows(rho_w, {0, 8}, signs);
  for (int n = 0; n < std::lround(time / p.dt()); ++n) solver.advance(0, 1, p.dt());
  return solver.get_rows(rho_w, Form::conserved, {3, 1})[0];
}

TEST(Weather, ADampingRateDoesNotDependOnTheStep) {
  for (const std::string& kernels : names_of(weather::variants())) {
    for (const FaceOrder faces : {FaceOrder::fourth, FaceOrder::sixth}) {
      Problem p;
      p.faces = faces;
      if (p.reach() > find_variant(kernels).reach) continue;
      p.hyperviscosity = 0;
      p.damping_rate = 0.02;
      for (const double cfl : {0.9, 0.45}) {  // steps of 2.5 s and 1.25 s
        p.cfl = cfl;
        EXPECT_NEAR(left_of_shortest_wave(p, kernels, 50), std::exp(-1), 1e-5) << kernels;
      }
    }
  }
}

Sounding random_sounding(std::mt19937& random) {
  const auto draw = [&](double least, double most) {
    return std::uniform_real_distribution(least, most)(random);
  };
  std::vector<Sounding::Level> levels{{0, draw(280, 310), draw(-20, 20)}};
  while (levels.back().z < 12000) {
    const double rise = random() % 3 == 0 ? 0 : draw(-1, 6) * std::pow(10, -draw(0, 12));
    levels.push_back({levels.back().z + draw(1, 1500), levels.back().theta + rise, draw(-50, 50)});
  }
  return {draw(800, 1050), levels};
}

TEST(Weather, ASoundingIsInHydrostaticBalance) {
  std::mt19937 random(15);
  for (int trial = 0; trial < 10; ++trial) {
    Problem p;
    p.sounding = random_sounding(random);
    const double ground = background_at(p, 0).pressure;
    EXPECT_NEAR(ground, 100 * p.sounding.millibars(), 1e-8);
    double weight = 0;
    for (int n = 0; n < 5000; ++n) weight += 2 * gravity * background_at(p, 2 * n + 1).rho;
    EXPECT_NEAR(weight / (ground - background_at(p, 10000).pressure), 1, 1e-6);
    for (const Sounding::Level& level : p.sounding.levels())
      EXPECT_EQ(p.sounding.at(level.z), level);
  }
}

TEST(Weather, ASoundingSurvivesItsTextAndADamagedOneIsReadOrRefused) {
  std::mt19937 random(16);
  for (int trial = 0; trial < 300; ++trial) {
    const Sounding sounding = random_sounding(random);
    std::string lines = sounding_text(sounding);
    ASSERT_EQ(parse_sounding(lines, "s"), sounding);
    lines[random() % lines.size()] = "-9e,.#x \n"[random() % 10];
    try {
      const std::vector<Sounding::Level> levels = parse_sounding(lines, "name").levels();
      EXPECT_EQ(levels[0].z, 0);
      for (std::size_t n = 1; n < levels.size(); ++n) EXPECT_GT(levels[n].z, levels[n - 1].z);
    } catch (const Error& error) {
      EXPECT_THAT(error.what(), testing::StartsWith("name:"));
    }
  }
}

}  // namespace
}  // namespace squall::test
