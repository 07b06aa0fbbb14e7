// The suite's own logic, on made-up problems. tests/cli/test_suite.py runs the real ones.

#include <suite/figures.hpp>
#include <suite/suite.hpp>
#include <suite/sum_terms.hpp>

#include <spmv/blocked_box.hpp>
#include <squaresum/exact_sum.hpp>
#include <squaresum/sums.hpp>

#include <squall/app/report/spread.hpp>

#include <support/testing.hpp>

#include <random>
#include <span>

namespace squall::suite {
namespace {

using test::world;

/// Its first answer is off by `error`, and its run number `odd_run` has another digest.
class MadeUp : public Task {
public:
  MadeUp(double error, int odd_run) : error_(error), odd_run_(odd_run) {}
  std::string description() const override { return "nothing"; }
  void run() override { ++runs_; }
  std::uint64_t take_digest() override { return runs_ == odd_run_ ? 1 : 2; }
  std::vector<Check> verify() override { return {Check::at_most("error", error_, 0)}; }
  Work work() const override { return {1, 1, 1, {{Access::reading, 1024}}}; }

private:
  double error_;
  int odd_run_;
  int runs_ = 0;
};

Config made_up(double error, int odd_run) {
  Config config;
  config.repeats = 3;
  config.turn_seconds = 0;
  config.unscored.clear();
  config.counters = [] { return Counters{}; };
  config.problems = {
      {"sound", "things", [](const Plan&) { return std::make_unique<MadeUp>(0, -1); }},
      {"other", "things", [=](const Plan&) { return std::make_unique<MadeUp>(error, odd_run); }}};
  return config;
}

bool has_metric(const Result& result, const std::string& name) {
  return std::ranges::any_of(result.metrics, [&](const auto& f) { return f.first == name; });
}

TEST(Suite, GivesNoScoreForAWrongAnswerInAnyRun) {
  const Result right = run(made_up(0, -1), Context(world()));
  EXPECT_EQ(right.verdict(), Verdict::pass);
  EXPECT_GT(right.metric("score"), 0);
  EXPECT_EQ(right.metric("samples"), 3);
  EXPECT_FALSE(has_metric(right, "watts"));

  for (const Config& config : {made_up(1, -1), made_up(0, 2), made_up(0, 4)}) {
    const Result wrong = run(config, Context(world()));
    EXPECT_EQ(wrong.verdict(), Verdict::wrong);
    EXPECT_FALSE(has_metric(wrong, "score"));
    EXPECT_TRUE(wrong.lists.empty());
  }
}

TEST(Suite, AFigureOutsideTheScoreMayBeRefusedButNotWrong) {
  Config config = made_up(0, -1);
  config.unscored = {{"extra", "things", [](const Plan&) -> std::unique_ptr<Task> {
                        throw SharedError("the disk is full");
                      }}};
  const Result refused = run(config, Context(world()));
  EXPECT_GT(refused.metric("score"), 0);
  EXPECT_EQ(refused.checks.back().state, Check::State::skipped);
  EXPECT_EQ(refused.checks.back().note, "the disk is full");

  config.unscored = {made_up(0, 3).problems.back()};
  const Result wrong = run(config, Context(world()));
  EXPECT_EQ(wrong.verdict(), Verdict::wrong);
  EXPECT_FALSE(has_metric(wrong, "score"));
}

TEST(Suite, CutsItsGridsAlongEveryAxis) {
  using Blocks = std::array<std::int64_t, 3>;
  EXPECT_EQ(blocks_for(8, 3), (Blocks{2, 2, 2}));
  EXPECT_EQ(blocks_for(60, 3), (Blocks{3, 4, 5}));
  EXPECT_EQ(blocks_for(7, 3), (Blocks{1, 1, 7}));
  EXPECT_EQ(blocks_for(12, 2), (Blocks{3, 4, 1}));
}

TEST(Suite, ABoxNumbersItsCellsBlockByBlock) {
  std::mt19937_64 engine(5);
  for (int trial = 0; trial < 200; ++trial) {
    spmv::BlockedBox box{};
    for (int d = 0; d < 3; ++d) {
      box.sides[d] = 1 + static_cast<std::int64_t>(engine() % 9);
      box.blocks[d] = 1 + static_cast<std::int64_t>(engine() % box.sides[d]);
    }
    std::int64_t index = 0;
    const spmv::BlockedBox of_blocks{box.blocks};
    for (std::int64_t block = 0; block < of_blocks.cells(); ++block) {
      std::array<Interval, 3> own;
      for (int d = 0; d < 3; ++d)
        own[d] = share_of(box.sides[d], box.blocks[d], of_blocks.cell_of(block)[d]);
      for (auto z = own[2].first; z < own[2].end(); ++z) {
        for (auto y = own[1].first; y < own[1].end(); ++y) {
          for (auto x = own[0].first; x < own[0].end(); ++x, ++index) {
            ASSERT_EQ(box.index_of({x, y, z}), index);
            ASSERT_EQ(box.cell_of(index), (spmv::Point{x, y, z}));
          }
        }
      }
    }
    EXPECT_EQ(index, box.cells());
  }
}

TEST(Suite, ReportsEnergyOnlyIfEveryDeviceCountsIt) {
  Config config = made_up(0, -1);
  Counters meter;
  config.counters = [&] {
    meter.joules = meter.joules.value_or(0) + 1;
    return meter;
  };
  const Result result = run(config, Context(world()));
  EXPECT_GT(result.metric("watts"), 0);
  EXPECT_DOUBLE_EQ(result.metric("score_per_kilowatt"),
                   1000 * result.metric("score") / result.metric("watts"));

  if (world().rank() == world().size() - 1) config.counters = [] { return Counters{}; };
  EXPECT_FALSE(has_metric(run(config, Context(world())), "watts"));
}

TEST(Suite, ADieThatIsMeteredByAnotherAddsNothing) {
  Config config = made_up(0, -1);
  Counters meter;
  meter.is_metered_elsewhere = !world().is_root();
  config.counters = [&] {
    if (world().is_root()) meter.joules = meter.joules.value_or(0) + 1;
    return meter;
  };
  EXPECT_GT(run(config, Context(world())).metric("watts"), 0);
  meter.is_metered_elsewhere = true;
  EXPECT_FALSE(has_metric(run(config, Context(world())), "watts"));
}

TEST(Suite, ScoresTheGeometricMeanOfTheMedianRates) {
  // The first moves half of what memory allows, and the second does an eighth of the arithmetic.
  const std::vector<Figure> figures{
      {"a", "x", "", {4e9, 1, 100, {}}, {2, 9, 1}, 0, Limits{100, 100}, {}, 50},
      {"b", "x", "", {8e9, 25, 1, {}}, {1, 1, 1}, 0, Limits{100, 200}, {}, 200},
      {"unscored", "x", "", {1, 0, 1, {}}, {7, 7}}};
  Result result;
  add_score(figures, result);
  EXPECT_NEAR(result.metric("score"), 4, 1e-12);
  EXPECT_NEAR(result.metric("share_of_limit"), 0.25, 1e-12);
  EXPECT_NEAR(result.metric("score_per_kilowatt"), 40, 1e-12);
  EXPECT_THAT(figure_table(figures), test::AllOf(test::HasSubstr("50% of bandwidth, at 50 W"),
                                                 test::HasSubstr("% of arithmetic")));
}

TEST(Suite, SpreadIsTheStandardDeviationAndIgnoresARareInterruption) {
  std::mt19937_64 engine(17);
  std::normal_distribution noise(5.0, 0.15);
  std::vector<double> samples(20'000);
  for (double& sample : samples) sample = noise(engine);
  for (int n = 0; n < 100; ++n) samples[n] = 500;
  EXPECT_NEAR(spread_of(samples), 0.03, 0.001);
  EXPECT_EQ(spread_of({7, 7}), 0);
  EXPECT_TRUE(std::isnan(spread_of({7})));
}

TEST(SuiteGrids, HaveTheirKnownDigestsOnAnyRanks) {
  std::vector<Problem> problems = standard_problems();
  std::ranges::copy(unscored_problems(), std::back_inserter(problems));
  for (const Problem& problem : problems) {
    if (problem.digests.empty()) continue;
    const TaskRanks ranks{world(), /*is_strong=*/!problem.digests_add_up};
    const std::unique_ptr<Task> task = problem.set_up({0, ranks});
    task->prepare();
    task->run();
    EXPECT_EQ(task->take_digest(), problem.digests[0] * ranks.copies()) << problem.name;
    for (const Check& check : task->verify())
      EXPECT_EQ(check.state, Check::State::passed) << problem.name << ": " << check.note;
  }
}

TEST(SuiteLong, KnowsTheExactSums) {
  const bool is_full_size = std::getenv("SQUALL_FULL_SIZE") != nullptr;
  constexpr std::int64_t piece = 1 << 22;
  squaresum::ExactSum sum;
  std::int64_t done = 0;
  for (const auto& terms : std::span(sum_terms).first(is_full_size ? sum_terms.size() : 1)) {
    for (; done < terms.count; done += piece)
      sum.add_squares(squaresum::Values({done, piece}, /*wide=*/false, 0).copy({0, piece}));
    const double exact = squaresum::ExactSum(sum).rounded(test::alone());
    EXPECT_EQ(terms.exact_sum, exact) << std::hexfloat << exact;
  }
}

}  // namespace
}  // namespace squall::suite
