#include <squall/comm/timer_summary.hpp>
#include <squall/timer/timer.hpp>

#include <support/testing.hpp>

namespace squall::test {
namespace {

TEST(Timer, KeysItsTreeByCallPath) {
  timer_reset();
  for (const char* outer : {"a", "b", "a"}) {
    const ScopedTimer timer(outer);
    timer_start("in\"ner");
    timer_stop("in\"ner");
  }
  const auto records = timer_records();
  ASSERT_EQ(records.size(), 4U);
  EXPECT_THAT(records[1].path, ElementsAre("a", "in\"ner"));
  EXPECT_EQ(records[1].count, 2U);
  EXPECT_EQ(timer_get_count("in\"ner"), 3U);
  EXPECT_DOUBLE_EQ(timer_get_accumulated_duration("a"),
                   timer_get_min_duration("a") + timer_get_max_duration("a"));
  EXPECT_EQ(timer_get_last_duration("b"), timer_get_accumulated_duration("b"));
  EXPECT_THAT(timer_json(), HasSubstr(R"({"path":["b","in\u0022ner"],"count":1,)"));
  std::ostringstream table;
  timer_print(table);
  EXPECT_THAT(table.str(), HasSubstr("\n  in\"ner "));
}

TEST(Timer, BadNestingNamesBothLabels) {
  const ScopedTimer outer("outer");
  timer_start("inner");
  EXPECT_THAT(error_of([] { timer_stop("outer"); }),
              AllOf(HasSubstr("\"outer\""), HasSubstr("\"inner\"")));
  EXPECT_THAT(error_of([] { timer_get_count("never"); }), HasSubstr("\"never\""));
}

TEST(Timer, SummarisesRanksThatHaveDifferentTimers) {
  timer_reset();
  const Communicator comm = world();
  const int last = comm.size() - 1;
  {
    const ScopedTimer all("all");
    if (comm.rank() == last) const ScopedTimer own("last only");
  }
  {
    const ScopedTimer later("later");
  }
  const std::vector<double> seconds = comm.all_gather(timer_get_last_duration("all"));
  const auto timers = summarize_timers(comm);
  if (!comm.is_root()) return;
  ASSERT_EQ(timers.size(), 3U);
  EXPECT_EQ(timers[0].min, *std::min_element(seconds.begin(), seconds.end()));
  EXPECT_EQ(timers[0].max, *std::max_element(seconds.begin(), seconds.end()));
  EXPECT_EQ(timers[0].max, seconds[timers[0].slowest_rank]);
  EXPECT_THAT(timers[1].path, ElementsAre("all", "last only"));
  EXPECT_EQ(timers[1].ranks, 1);
  EXPECT_EQ(timers[1].slowest_rank, last);
}

}  // namespace
}  // namespace squall::test
