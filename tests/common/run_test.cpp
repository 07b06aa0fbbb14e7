// The time loop, with a state that is its own clock.

#include <squall/grid/field.hpp>
#include <squall/simulation/run.hpp>

#include <support/testing.hpp>

#include <random>

namespace squall::test {
namespace {

/// Every cell holds the sum of the steps. With `dt` as 0, a step's length depends on that sum.
class Chronometer {
public:
  explicit Chronometer(double dt) : dt_(dt) {}

  static double length_at(double time) { return 0.3 + std::fmod(7.3 * time, 0.9); }

  void add(double seconds) const {
    const Field<1> u = u_;
    parallel_for(u.own(), KOKKOS_LAMBDA(Index i) { u(i) += seconds; });
  }
  double reading() const { return extremes_of(grid_, u_).max; }

  Simulation simulation() const {
    Simulation all{.app = "chronometer",
                   .grid = grid_,
                   .problem = {},
                   .dt = dt_,
                   .state = {{&u_, {"u"}}},
                   .step = [this](double seconds) { add(seconds); }};
    // Only the least choice counts.
    if (dt_ == 0) all.choose_dt = [this] { return length_at(reading()) + world().rank(); };
    return all;
  }

private:
  double dt_;
  Grid grid_{world(), {{.cells = 8, .boundary = Boundary::periodic}}};
  Field<1> u_{grid_, "u"};
};

RunPlan plan_until(double time) { return {{}, time}; }

Result run_of(double dt, const RunPlan& plan) {
  const Chronometer meter(dt);
  return simulate(meter.simulation(), plan, Context(world()));
}

std::vector<double> column_of(const std::string& path, const std::string& name) {
  NetcdfFile file(world(), path, NetcdfFile::Mode::read);
  std::vector<double> values(file.whole(name).size());
  file.read(name, file.whole(name), values.data());
  return values;
}

/// The time before the first step, and after each.
std::vector<double> times_until(double end, double dt) {
  std::vector<double> times{0};
  while (times.back() < end) {
    const double whole = dt > 0 ? dt * static_cast<double>(times.size())
                                : times.back() + Chronometer::length_at(times.back());
    times.push_back(std::min(whole, end));
  }
  return times;
}

std::vector<double> records_among(const std::vector<double>& times, double period) {
  std::vector<double> records{0};
  for (std::size_t n = 1; n < times.size(); ++n) {
    if (std::floor(times[n] / period) > std::floor(times[n - 1] / period) || n + 1 == times.size())
      records.push_back(times[n]);
  }
  return records;
}

TEST(TimeLoop, AnyShareOfTheStepsAmongCallsAndRestartsGivesOneRun) {
  std::mt19937 random(34);
  const auto draw = [&](double most) { return std::uniform_real_distribution(0.1, most)(random); };
  for (int trial = 0; trial < 6; ++trial) {
    const Scratch scratch;
    const double dt = trial % 2 == 0 ? 0 : draw(1);
    RunPlan plan = plan_until(3 + draw(5));
    const Result whole = run_of(dt, plan);
    const std::vector<double> times = times_until(plan.time, dt);
    EXPECT_EQ(whole.metric("steps"), std::ssize(times) - 1);
    EXPECT_EQ(whole.metric("time"), plan.time);

    plan.output = scratch / "o.nc";
    plan.checkpoint = scratch / "k.nc";
    plan.output_every = 1 + draw(3);
    plan.series_every = draw(2);
    Result result;
    for (bool goes_on = true; goes_on; plan.restart = plan.checkpoint) {
      const Chronometer meter(dt);
      squall::Run run(meter.simulation(), plan, Context(world()));
      for (int call = 0; call < 2; ++call) {
        const std::int64_t count = 1 + static_cast<std::int64_t>(random() % 3);
        const std::int64_t goal = std::min(run.steps() + count, std::ssize(times) - 1);
        goes_on = run.step(count);
        EXPECT_EQ(run.steps(), goal);
        EXPECT_EQ(run.time(), times[goal]);
      }
      result = run.finish();
      EXPECT_EQ(result.metric("finished"), goes_on ? 0 : 1);
    }
    EXPECT_EQ(result.digest, whole.digest);
    EXPECT_EQ(column_of(plan.output, "t"), records_among(times, plan.output_every));
    const std::vector<double> often = records_among(times, plan.series_every);
    EXPECT_EQ(column_of(scratch / "o.series.nc", "t"), often);
    EXPECT_THAT(column_of(scratch / "o.series.nc", "u_max"),
                testing::Pointwise(testing::DoubleNear(1e-12), often));
  }
}

TEST(TimeLoop, AFinishedRunOfVaryingStepsGoesOnAsIfItHadNeverEnded) {
  const Scratch scratch;
  RunPlan first = plan_until(4);
  first.checkpoint = scratch / "k.nc";
  run_of(0, first);

  RunPlan longer = plan_until(9);
  const std::uint64_t digest = run_of(0, longer).digest;
  longer.restart = first.checkpoint;
  longer.output = scratch / "o.nc";
  EXPECT_EQ(run_of(0, longer).digest, digest);
  EXPECT_THAT(column_of(longer.output, "t"), ElementsAre(9));
  EXPECT_THAT(error_of([&] { run_of(0.5, longer); }), HasSubstr("another time step"));
  longer.time = 2;
  EXPECT_THAT(error_of([&] { run_of(0, longer); }), HasSubstr("past the end"));

  RunPlan branch = plan_until(6);
  branch.branch = first.checkpoint;
  const Chronometer fixed(0.25);
  simulate(fixed.simulation(), branch, Context(world()));
  EXPECT_NEAR(fixed.reading(), 6, 1e-12);

  RunPlan counted;
  counted.steps = 5;
  EXPECT_EQ(run_of(0, counted).metric("time"), times_until(100, 0)[5]);
}

TEST(TimeLoop, AStepThatCannotBeTakenFailsTheRun) {
  for (const double bad : {0.0, -1.0, 1e-30, std::nan("")}) {
    const Chronometer meter(0);
    Simulation simulation = meter.simulation();
    simulation.choose_dt = [&] { return meter.reading() > 2 && world().is_root() ? bad : 1; };
    const Result result = simulate(simulation, plan_until(10), Context(world()));
    EXPECT_EQ(result.verdict(), Verdict::wrong);
    EXPECT_EQ(result.metric("time"), 3);
    EXPECT_THAT(result.checks.back().note, HasSubstr("the next time step would be"));
  }
}

TEST(TimeLoop, RoundingInASumOfStepsAddsNoStep) {
  const Chronometer meter(0);
  Simulation simulation = meter.simulation();
  simulation.choose_dt = [] { return 0.1; };
  const Result result = simulate(simulation, plan_until(1), Context(world()));
  EXPECT_EQ(result.metric("steps"), 10);
  EXPECT_EQ(result.metric("time"), 1);
}

TEST(TimeLoop, TheNextStepFollowsAStateThatTheCallerHasChanged) {
  const Chronometer meter(0);
  squall::Run run(meter.simulation(), plan_until(10), Context(world()));
  run.step();
  meter.add(0.05);
  run.step();
  EXPECT_EQ(run.time(), 0.3 + Chronometer::length_at(0.3 + 0.05));
  run.finish();
  EXPECT_THAT(error_of([&] { run.step(); }), HasSubstr("after finish"));
}

}  // namespace
}  // namespace squall::test
