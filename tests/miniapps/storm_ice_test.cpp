// The ice scheme, against cells that NCAR's WSM6 (MMM-physics, commit d086397) has worked out.

#include <miniapps/storms.hpp>

#include <storm/microphysics/ice.hpp>

#include <fstream>
#include <numeric>
#include <sstream>

namespace squall::storm {
namespace {

using namespace test;

// A row has a name, dt, p, rho, T and the six mixing ratios, then T and those after the step, and
// then the speeds of rain, snow, graupel and cloud ice before it.
constexpr const char* own_cells =
    "case\n"
    "warm-rain 6 80000 0.95652 286 0.0117802 0.001 0.003 0 0 0 286.049737332 0.0117597722035 "
    "0.000928821015599 0.00309160678093 0 0 0 7.45976082796 0 0 0\n"
    "graupel-melts 6 72000 0.88223 281 0.00743386 0 0 0 0 0.003 280.881831442 0.0074443532903 "
    "0 0.000264790132676 0 0 0.00272471657702 0 0 3.95297440324 0\n"
    "rime 6 52000 0.68807 262 0.00314033 0.001 0 0 0 0.003 262.022760398 0.00314608834743 "
    "0.000874482807026 4.06433722079e-06 3.07879669112e-06 5.50293954443e-05 0.00305758631619 "
    "0 0 4.25901100055 0\n"
    "at-T0 6 61000 0.77049 273.15 0.00615947 0.0005 0.001 1e-05 0.0004 0.002 273.058379274 "
    "0.00624337458084 0.000368262849744 0.000712822442751 1e-05 0.000417147377638 "
    "0.00231786274903 6.38967497213 1.41470489656 3.79620970336 0.47995276125\n"
    "melting 30 82700 1.0183 279.561 0.00758121 0 4.451e-14 0.0001467 2.417e-16 0.01104 "
    "279.4235549 0.0072216001996 0.000351822344037 0.00295026619943 0 0 0.00824422125698 "
    "0.335078821697 0.200364214108 4.91366324775 0.706052465814\n"
    "mixed 20 65520 0.83347 271.656 0.00515475 4.456e-05 0.01205 0 0.0007833 4.627e-05 "
    "271.767933556 0.00515757682056 0 0.0117454116358 2.50048444591e-06 0 0.0011733910592 "
    "10.266898931 1.44224080686 1.74569032885 0\n"
    "mixed-dry-long 170 69990 0.91689 265.443 0.0012417 0 0.009082 8.745e-06 0.001988 "
    "0.006737 265.311573881 0.00224383065026 0 0.00087581747201 9.60910525417e-07 0 "
    "0.0159368359672 9.4286604894 1.41527797184 4.59380373338 0.48309552461\n"
    "below-40 30 15910 0.2789 198.763 1.07375e-05 0.003893 0.006179 0.005037 1.643e-07 "
    "0.003854 200.540598508 4.9132233549e-06 0 0 0 0.0088699080715 0.0100990805051 "
    "12.4754998088 0.381609814728 5.87113525594 0.706052465814\n";

template <class Real> struct Step {
  Real dt;
  MoistAir<Real, ice::classes> air;  // Its Exner function is 1, so that theta is T.

  MoistAir<Real, ice::classes> result() const { return Ice::converted(air, dt); }
};

Step<float> in_floats(const Step<double>& step) {
  const auto real = [](double value) { return static_cast<float>(value); };
  Step<float> single{real(step.dt),
                     {real(step.air.theta), {}, real(step.air.rho), 1, real(step.air.pressure)}};
  for (int x = 0; x < ice::classes; ++x) single.air.q[x] = real(step.air.q[x]);
  return single;
}

void expect_cell(std::istream& row) {
  const auto next = [&] {
    double value = NAN;
    EXPECT_TRUE(row >> value);
    return value;
  };
  Step<double> step{next(), {.theta = 0, .q = {}, .rho = 0, .exner = 1, .pressure = next()}};
  step.air.rho = next();
  step.air.theta = next();
  for (int x = 0; x < ice::classes; ++x) step.air.q[x] = next();

  const auto after = step.result();
  EXPECT_NEAR(after.theta, next(), 1e-8);
  for (int x = 0; x < ice::classes; ++x) {
    const double q = next();
    EXPECT_NEAR(after.q[x], q, 1e-10 * std::max(q, step.air.q[x]) + 5e-15) << "class " << x;
  }
  const ice::Population<double> all(step.air.q, step.air.rho, ice::freezing_point - step.air.theta);
  for (const double speed : {all.r.speed(), all.s.speed(), all.g.speed(), all.i.speed()}) {
    const double known = next();
    EXPECT_NEAR(speed, known, 1e-10 * known);
  }
}

void expect_cells(std::istream&& table) {
  int cells = 0;
  int number = 0;
  for (std::string line, name; std::getline(table, line);) {
    std::istringstream row(line);
    if (++number == 1 || !(row >> name)) continue;
    SCOPED_TRACE(text("line ", number, ", ", name));
    expect_cell(row);
    ++cells;
  }
  EXPECT_GT(cells, 0);
}

TEST(IceCells, MeetTheTableOfWsm6) {
  if (reference_folder().empty()) GTEST_SKIP() << "it needs SQUALL_REFERENCE_DIR";
  expect_cells(std::ifstream(reference_folder() + "/storm/ice-cells.tsv"));
}

TEST(StormIce, MeetsSomeCellsOfWsm6) { expect_cells(std::istringstream(own_cells)); }

// WSM6 itself makes water here.
TEST(StormIce, ATraceOfMeltingSnowLosesNoMoreThanItHolds) {
  const auto after =
      Step<double>{6, {273.2, {0.003, 0.001, 0, 0, 8e-10, 0.002}, 0.76, 1, 60000}}.result();
  EXPECT_NEAR(after.theta, 270.883332179, 1e-8);
  const std::array known{0.003933037007, 0.0, 8.35280950785e-5, 0.0, 0.0, 0.00198343569792};
  for (int x = 0; x < ice::classes; ++x) EXPECT_NEAR(after.q[x], known.at(x), 1e-10 * known.at(x));
}

// A cell that lies on a switch of the scheme may take the other side in floats.
TEST(StormIce, RandomCellsKeepTheirWaterAndFloatsFollowDoubles) {
  std::mt19937 random(37);
  const auto from = [&](double least, double most) {
    return least + (most - least) * std::ldexp(random(), -32);
  };
  constexpr int cells = 5000;
  int strays = 0;
  for (int n = 0; n < cells; ++n) {
    const double T = n % 10 == 0 ? from(45, 180) : n % 2 == 0 ? from(180, 320) : from(268, 278);
    const double p = from(5e3, 1e5);
    Step<double> step{from(0.1, 179), {T, {}, p / (rd * T), 1, p}};
    step.air.q[vapour] = std::min(0.04, from(0, 1.3) * ice::saturation_over(false, T, p));
    for (int x = cloud; x < ice::classes; ++x)
      step.air.q[x] = from(0, 1) < 0.3 ? 0 : std::pow(10, from(n % 3 == 0 ? -20 : -7, -2));
    const auto total = [](const auto& air) {
      return std::accumulate(air.q.data(), air.q.data() + ice::classes, 0.0);
    };
    const auto after = step.result();
    const auto single = in_floats(step).result();
    const double water = total(step.air);
    ASSERT_NEAR(total(after), water, 1e-15 * water) << n;
    ASSERT_NEAR(total(single), water, 5e-7 * water + 1e-37) << n;
    bool strays_off = !(std::abs(single.theta - after.theta) < 2e-3);
    for (int x = 0; x < ice::classes; ++x) {
      ASSERT_TRUE(after.q[x] >= 0 && single.q[x] >= 0 && std::isfinite(single.theta)) << n;
      strays_off = strays_off || std::abs(single.q[x] - after.q[x]) > 2e-4 * water + 1e-14;
    }
    strays += strays_off ? 1 : 0;
  }
  EXPECT_LT(strays, cells / 500);
}

TEST(StormIce, TheRadarSeesEachClassByItsSixthMoment) {
  const auto dbz = [](int x) {
    FallingWater<double, ice::classes> water{{}, 0.8, 1.1, 253.15};
    water.Q[x] = 2e-3;
    return Ice::reflectivity(water);
  };
  const auto moment = [](double n, double density) {
    return 1e18 * 720 * n * std::pow(M_PI * density * n / 2e-3, -1.75);
  };
  EXPECT_NEAR(dbz(ice::cloud_ice), -35.2, 0.05);
  EXPECT_NEAR(dbz(rain), 10 * std::log10(moment(8e6, 1000)), 1e-6);
  EXPECT_NEAR(dbz(ice::snow), 10 * std::log10(0.176 / 0.93 / 81 * moment(2e6 * std::exp(2.4), 100)),
              1e-5);
  EXPECT_NEAR(dbz(ice::graupel), 10 * std::log10(0.176 / 0.93 * 25 / 81 * moment(4e6, 500)), 1e-6);
}

Problem still_air() {
  Problem p = with_choices(cloudburst(21, 5, 20), 1);
  p.bubbles.clear();
  p.viscosity = 200;
  return p;
}

TEST(StormIce, EachFrozenClassMovesAsCloudDoesAndWeighsAsMuch) {
  for (const Variant& variant : variants()) {
    const auto moved = [&](int kind) {
      const Solver solver(still_air(), variant, alone());
      Values puff(values_of(solver, rho).size());
      for (std::size_t n = 700; n < 1400; n += 3) puff[n] = 2e-3;
      set_values(solver, rho_qv + kind, puff);
      solver.stepper().move(4, Frame::ground);
      EXPECT_NE(values_of(solver, rho_qv + kind), puff);
      return std::pair(values_of(solver, rho_qv + kind), values_of(solver, rho_w));
    };
    const auto of_cloud = moved(cloud);
    for (int kind = ice::cloud_ice; kind < ice::classes; ++kind) EXPECT_EQ(moved(kind), of_cloud);
  }
}

TEST(StormIce, SnowAndGraupelReachTheGroundAtTheirCommonSpeed) {
  for (const Variant& variant : variants()) {
    const Solver solver(still_air(), variant, alone());
    const std::size_t cells = values_of(solver, rho).size();
    set_values(solver, rho_qv + int{ice::snow}, Values(cells, 1e-3));
    set_values(solver, rho_qv + int{ice::graupel}, Values(cells, 3e-3));
    solver.stepper().precipitate(4);
    const double f = std::sqrt(1.28 / solver.background()[0].rho);
    const double vs = f * 11.72 * 10.26541906019 / 6 * std::pow(M_PI * 100 * 2e6 / 1e-3, -0.41 / 4);
    const double vg = f * 330 * 17.81732890583 / 6 * std::pow(M_PI * 500 * 4e6 / 3e-3, -0.8 / 4);
    EXPECT_NEAR(solver.rain() / (21e3 * 5e3), 4 * (1e-3 * vs + 3e-3 * vg), 1e-12);
  }
}

}  // namespace
}  // namespace squall::storm
