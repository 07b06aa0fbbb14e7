#include <weather/solver/solver.hpp>
#include <weather/solver/variants.hpp>
#include <weather/weather.hpp>

#include <squall/app/detail/stop_signal.hpp>
#include <squall/io/netcdf.hpp>

#include <support/testing.hpp>

#include <cmath>
#include <csignal>
#include <random>

namespace squall::test {
namespace {

using namespace weather;

std::vector<std::string> variant_names() { return names_of(weather::variants()); }

weather::Config config_of(const std::string& name, int nx, int nz,
                          std::optional<std::int64_t> steps, const std::string& kernels = "tuned") {
  weather::Config config;
  config.problem = standard_case(name);
  config.problem.nx = nx;
  config.problem.nz = nz;
  config.steps = steps;
  config.kernels = kernels;
  return config;
}

/// The four primitive fields after the config's steps, computed on this rank alone.
std::vector<std::vector<double>> fields_of(const weather::Config& config) {
  Solver solver(config.problem, config.kernels, alone());
  solver.advance(0, 2 * config.steps.value_or(0), config.problem.dt());
  std::vector<std::vector<double>> fields;
  for (const Variable v : {rho, rho_u, rho_w, rho_theta})
    fields.push_back(solver.get_rows(v, Form::primitive, {0, config.problem.nz}));
  return fields;
}

/// The largest difference, as a share of the largest expected value.
double difference(const std::vector<double>& found, const std::vector<double>& expected) {
  double error = found.size() == expected.size() ? 0 : NAN;
  double scale = 1e-300;
  for (std::size_t n = 0; n < expected.size() && !std::isnan(error); ++n) {
    const double here = std::abs(found[n] - expected[n]);
    error = here <= error ? error : here;
    scale = std::max(scale, std::abs(expected[n]));
  }
  return error / scale;
}

void expect_close(const weather::Config& a, const weather::Config& b, double limit) {
  const auto found = fields_of(a);
  const auto expected = fields_of(b);
  for (int v = 0; v < variables; ++v)
    EXPECT_LE(difference(found[v], expected[v]), limit) << a.problem.name << ", variable " << v;
}

std::vector<double> read_all(const std::string& path, const std::string& name) {
  NetcdfFile file(world(), path, NetcdfFile::Mode::read);
  std::vector<double> values(file.whole(name).size());
  file.read(name, file.whole(name), values.data());
  return values;
}

TEST(MiniWeather, EveryVariantMatchesItsOutput) {
  if (reference_folder().empty()) GTEST_SKIP() << "SQUALL_REFERENCE_DIR is not set";
  const Scratch scratch;
  for (const std::string name :
       {"thermal", "collision", "density-current", "gravity-waves", "injection"}) {
    for (const std::string& kernels : variant_names()) {
      weather::Config config = config_of(name, 100, 50, {}, kernels);
      config.time = 300.5;
      config.output = scratch / "out.nc";
      EXPECT_EQ(run(config, Context(world())).verdict(), Verdict::pass);
      for (const char* field : {"t", "dens", "uwnd", "wwnd", "theta"}) {
        EXPECT_LE(
            difference(read_all(config.output, field),
                       read_all(reference_folder() + "/weather/reference/" + name + ".nc", field)),
            1e-9)
            << name << ", " << kernels << ", " << field;
      }
    }
  }
}

struct Size {
  int nx, nz, steps;
};

// Staged on one rank has no tiles, no fusion and no messages, and must give the same bits.
void expect_same_bits(const std::vector<std::string>& cases, const std::vector<Size>& sizes) {
  int trial = 0;
  for (const std::string& name : cases) {
    for (const auto& [nx, nz, steps] : sizes) {
      weather::Config config = config_of(name, nx, nz, steps, "staged");
      config.problem.cfl = 1;
      config.problem.viscosity = ++trial % 4 == 1 ? 50 : 0;
      config.problem.single_precision = trial % 7 < 3;
      config.problem.walls = trial % 3 == 0 ? WallKind::linear : WallKind::copy;
      config.problem.bubbles.push_back({trial % 2 == 0 ? 60.0 : 2.0, 500, 9000, 3000, 3000});
      const Result expected = run(config, Context(alone()));
      config.kernels = "tuned";
      const GpuAwareMode mode = trial % 2 == 0 ? GpuAwareMode::off : GpuAwareMode::automatic;
      const Result found =
          run(config, Context(world().with_halo_path(choose_halo_path(world(), mode).path)));
      EXPECT_EQ(found.digest, expected.digest) << name << ' ' << nx << 'x' << nz;
      EXPECT_EQ(found.metric("d_te"), expected.metric("d_te"));
      EXPECT_EQ(found.verdict(), Verdict::pass);
    }
  }
}

TEST(WeatherSplit, TunedHasTheSameBitsOnAnySplit) {
  expect_same_bits(case_names(),
                   {{24, 7, 9}, {25, 27, 8}, {53, 13, 7}, {13, 101, 6}, {131, 31, 5}});
}

// These blocks have several tiles, and on a GPU the larger ones get other shapes of team.
TEST(WeatherLarge, TunedHasTheSameBitsOnAnySplit) {
  expect_same_bits({"gravity-waves", "injection"},
                   {{131, 67, 11}, {1111, 29, 4}, {70, 523, 3}, {901, 451, 3}, {450, 903, 2}});
}

// The reference shares no formula and no halo code with the others, so it is their oracle.
TEST(WeatherSplit, EveryVariantAgreesWithTheReferenceOnRandomProblems) {
  std::mt19937 random(8);
  const auto draw = [&](double least, double most) {
    return std::uniform_real_distribution(least, most)(random);
  };
  for (int trial = 0; trial < 16; ++trial) {
    weather::Config config = config_of("thermal", static_cast<int>(draw(24, 60)),
                                       static_cast<int>(draw(12, 40)), 9, "reference");
    Problem& p = config.problem;
    p.length = draw(4000, 12000);
    p.height = draw(4000, 9000);
    p.theta = draw(280, 320);
    p.wind = draw(-20, 20);
    p.buoyancy_frequency = trial % 2 == 0 ? 0 : draw(0.005, 0.02);
    p.viscosity = trial % 4 < 2 ? 0 : draw(100, 2000);
    p.inflow = trial % 8 < 4 ? 0 : draw(10, 50);
    p.updraft = draw(0, 0.1);
    p.hyperviscosity = draw(0.01, 0.2);
    p.bubbles_keep_pressure = trial % 3 == 0;
    p.bubbles = {{draw(-20, 20), 500, 500, 3000, 3000}, {5, p.length, p.height, 2000, 2000}};
    if (trial >= 8) {
      p.walls = trial % 3 == 0 ? WallKind::copy : WallKind::linear;
      p.faces = trial % 5 < 2 ? FaceOrder::fourth : FaceOrder::sixth;
      p.cfl = 1.2;
      p.damping_rate = draw(0, 0.2);
      const Sounding::Level ground{0, p.theta, draw(-10, 10)};
      if (trial % 2 == 0)
        p.sounding = {draw(850, 1040), {ground, {draw(10, 3000), 305, 15}, {p.height, 340, -5}}};
    }
    Solver oracle(p, "reference", world());
    oracle.advance(0, 18, p.dt());
    for (const std::string& kernels : variant_names()) {
      if (p.reach() > find_variant(kernels).reach) continue;
      config.kernels = kernels;
      const auto fields = fields_of(config);
      const auto& [x, z] = oracle.block();
      for (const Variable v : {rho, rho_u, rho_w, rho_theta}) {
        // This rank's block of the oracle takes the place of the same cells in the whole field.
        std::vector<double> expected = fields[v];
        const std::vector<double> own = oracle.get_rows(v, Form::primitive, {0, z.own.size});
        for (std::int64_t k = 0; k < z.own.size; ++k)
          std::copy_n(&own[k * x.own.size], x.own.size,
                      &expected[(z.own.first + k) * p.nx + x.own.first]);
        EXPECT_LE(difference(fields[v], expected), 1e-11) << kernels << ", trial " << trial;
      }
    }
  }
}

TEST(WeatherSplit, SixthOrderFacesHaveTheSameBitsOnAnySplit) {
  for (const auto& [nx, nz] : {std::pair{25, 7}, {7, 27}, {13, 12}}) {
    weather::Config config = config_of("injection", nx, nz, 6, "staged");
    config.problem.faces = FaceOrder::sixth;
    config.problem.walls = WallKind::linear;
    config.problem.cfl = 1;
    config.problem.bubbles = {{20, 500, 1000, 6000, 9000}};
    if (world().size() == 3 && nx == 13) continue;  // Its blocks would be too small.
    EXPECT_EQ(run(config, Context(world())).digest, run(config, Context(alone())).digest)
        << nx << 'x' << nz;
  }
}

TEST(WeatherSplit, OnlyItsOwnContextStopsARun) {
  const weather::Config config = config_of("thermal", 24, 12, 50);
  Context context(world());
  context.stop_requested = [] { return world().rank() == world().size() - 1; };
  const Result stopped = run(config, context);
  EXPECT_EQ(stopped.metric("finished"), 0);
  EXPECT_LT(stopped.metric("steps"), 50);

  const StopSignal caller;  // as when squall-accept is asked to stop
  std::raise(SIGUSR1);
  ASSERT_TRUE(StopSignal::received());
  EXPECT_EQ(run(config, Context(world())).metric("steps"), 50);
}

TEST(WeatherLong, PassesMiniWeathersConservationTest) {
  for (const std::string& kernels : variant_names()) {
    const Result result = run(config_of("thermal", 100, 50, {}, kernels), Context(alone()));
    EXPECT_LT(std::abs(result.metric("d_mass")), 1e-13);
    EXPECT_NEAR(result.metric("d_te"), -4.141519e-05, 1e-11);
    using testing::Field;
    EXPECT_THAT(result.checks,
                ElementsAre(Field(&Check::name, "finite"), Field(&Check::name, "stable"),
                            Field(&Check::limit, 1e-13),
                            AllOf(Field(&Check::name, "energy"),
                                  Field(&Check::state, Check::State::passed))));
  }
}

TEST(Weather, CountsTheBytesThatTheManualLists) {
  for (const auto& [kernels, bytes] :
       {std::pair{"reference", 1368}, {"staged", 512}, {"tuned", 64}}) {
    const Problem problem = config_of("thermal", 24, 12, {}).problem;
    Solver solver(problem, kernels, alone());
    solver.advance(1, 4, problem.dt());  // Two steps' worth, from the start of a fused pass.
    EXPECT_EQ(solver.bytes_moved(), 2 * 24 * 12 * bytes) << kernels;
  }
}

TEST(Weather, AnAtmosphereAtRestStaysExactlyAtRest) {
  for (const std::string& kernels : variant_names()) {
    weather::Config config = config_of("thermal", 31, 17, 20, kernels);
    config.problem.bubbles.clear();
    config.problem.buoyancy_frequency = 0.02;
    config.problem.viscosity = 100;
    for (const auto& field : fields_of(config)) EXPECT_THAT(field, testing::Each(0.0));
  }
}

TEST(WeatherLong, KeepsMirrorSymmetry) {
  const int nx = 61;
  for (const std::string& kernels : variant_names()) {
    const auto fields = fields_of(config_of("collision", nx, 33, 100, kernels));
    for (int v = 0; v < variables; ++v) {
      std::vector<double> mirrored = fields[v];
      for (auto row = mirrored.begin(); row != mirrored.end(); row += nx)
        std::reverse(row, row + nx);
      for (double& value : mirrored) value *= v == rho_u ? -1 : 1;
      EXPECT_LE(difference(mirrored, fields[v]), 1e-11);
    }
  }
}

TEST(Weather, VariantsAgreeOnOddSizesAndFarOutsideThePolynomialsRange) {
  for (const std::string& name : case_names()) {
    for (const auto& [nx, nz] : {std::pair{6, 6}, {37, 19}, {13, 41}}) {
      weather::Config tuned = config_of(name, nx, nz, 15);
      tuned.problem.cfl = 1;
      tuned.problem.bubbles.push_back({120, 6000, 5000, 5000, 4000});
      weather::Config reference = tuned;
      reference.kernels = "reference";
      expect_close(tuned, reference, 1e-10);
    }
  }
}

TEST(WeatherLong, SinglePrecisionStaysWithinItsTolerance) {
  for (const std::string& name : case_names()) {
    const weather::Config wide = config_of(name, 100, 50, 450);
    if (wide.problem.wave != 0) continue;  // It is weaker than the rounding of its wind.
    weather::Config narrow = wide;
    narrow.problem.single_precision = true;
    expect_close(narrow, wide, 1e-3);
  }
}

}  // namespace
}  // namespace squall::test
