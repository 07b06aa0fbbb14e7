#include <squall/array/transfer.hpp>
#include <squall/launch/autotune.hpp>

#include <support/testing.hpp>
#include <support/tool_log.hpp>

#include <random>

namespace squall::test {

/// The way that a tuner settles on, if the ways take these times after a slow first turn.
int way_chosen(const std::array<double, 3>& seconds) {
  detail::Tuner tuner(detail::CpuWays::names);
  for (int call = 0; tuner.next().is_trial; ++call)
    tuner.record(tuner.next().way, seconds[tuner.next().way] + (call == 1 ? 100 : 0));
  return tuner.next().way;
}

TEST(Autotune, LeavesTheDefaultOnlyForAClearGain) {
  EXPECT_EQ(way_chosen({1, 0.5, 0.8}), 1);
  EXPECT_EQ(way_chosen({1, 2, 0.9}), 2);
  EXPECT_EQ(way_chosen({1, 0.97, 0.99}), 0);
}

constexpr int tuned_calls = detail::Tuner::turns * detail::GpuWays::names.size() + 1;

void count_visits(const Array<int**>& visits, int stride) {
  const Bounds<2> bounds(visits.extent(0), {0, visits.extent_int(1) - 1, stride});
  autotune::parallel_for(
      text("visit by ", stride), bounds, KOKKOS_LAMBDA(Index j, Index i) { ++visits(j, i); });
}

TEST(Autotune, EveryCallVisitsEveryPointOnce) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 6; ++trial) {
    const int stride = 1 + trial % 2;
    const Array<int**> visits("visits", 1 + random() % 9, trial == 0 ? 0 : 1 + random() % 1500);
    for (int call = 0; call < tuned_calls; ++call) count_visits(visits, stride);
    const std::vector<int> counts = to_vector(visits);
    for (std::size_t n = 0; n < counts.size(); ++n)
      ASSERT_EQ(counts[n], n % visits.extent(1) % stride == 0 ? tuned_calls : 0);
  }
}

TEST(Autotune, TunesEachShapeAndThenStopsFencing) {
  const Array<int**> tuned("tuned", 3, 30);
  for (int call = 0; call < tuned_calls; ++call) count_visits(tuned, 3);
  const ToolLog log;
  count_visits(tuned, 3);
  EXPECT_THAT(ToolLog::fences, testing::Not(testing::Contains("squall::autotune")));
  count_visits(tuned.reshape(30, 3), 3);
  EXPECT_THAT(ToolLog::fences, testing::Contains("squall::autotune"));

  std::ostringstream best;
  autotune::print_best(best);
  EXPECT_THAT(best.str(), AllOf(testing::ContainsRegex("visit by 3 .3 x 10.: [^\n]* times the"),
                                HasSubstr("visit by 3 (30 x 1): still in its trials, after 1 of")));
}

}  // namespace squall::test
