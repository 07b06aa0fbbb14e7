#include <squall/app/probe/memory.hpp>
#include <squall/app/report/launch.hpp>
#include <squall/app/report/output.hpp>
#include <squall/io/files.hpp>
#include <squall/runtime/device.hpp>

#include <support/testing.hpp>

#include <cmath>

namespace squall::test {
namespace {

TEST(App, ACheckPassesOnlyInsideItsLimits) {
  const auto passes = [](const Check& check) { return check.state == Check::State::passed; };
  for (const double value : {-2.0, 0.0, 2.0}) {
    EXPECT_TRUE(passes(Check::at_most("", value, 2))) << value;
    EXPECT_TRUE(passes(Check::between("", value, -2, 2))) << value;
  }
  for (const double value : {-2.5, 2.5, double{NAN}}) {
    EXPECT_FALSE(passes(Check::at_most("", value, 2))) << value;
    EXPECT_FALSE(passes(Check::between("", value, -2, 2))) << value;
  }
}

TEST(App, AWrongAnswerOutranksASlowOneInAnyOrder) {
  const auto verdict_of = [](std::vector<Check> checks) {
    Result result;
    result.checks = std::move(checks);
    return result.verdict();
  };
  const Check wrong = Check::at_most("answer", 1, 0);
  Check slow = wrong;
  slow.on_failure = Verdict::slow;
  EXPECT_EQ(verdict_of({Check::skipped("other", "why")}), Verdict::pass);
  EXPECT_EQ(verdict_of({slow, Check::at_most("answer", 0, 0)}), Verdict::slow);
  EXPECT_EQ(verdict_of({slow, wrong}), Verdict::wrong);
  EXPECT_EQ(verdict_of({wrong, slow}), Verdict::wrong);
  Check unfinished = wrong;
  unfinished.on_failure = Verdict::incomplete;
  EXPECT_EQ(verdict_of({unfinished, slow}), Verdict::incomplete);
  EXPECT_EQ(verdict_of({wrong, unfinished}), Verdict::wrong);
}

TEST(App, ARecordedCommandLineIsOneThatAShellReadsBack) {
  EXPECT_EQ(Launch::now({"run", "--nx=4", "it's $5", ""}).command_line,
            R"(run --nx=4 'it'\''s $5' '')");
}

TEST(App, TheRanksOfAHostShareItsMemory) {
  if (world().node().size() < 3) GTEST_SKIP() << "it needs three ranks on one host";
  const double half = static_cast<double>(available_host_bytes()) / 2;
  require_memory(alone(), "the half", 0, half);
  EXPECT_THAT(error_of([&] { require_memory(world(), "the half", 0, half); }),
              HasSubstr("the half is too large for memory"));
}

TEST(App, AFileThatDoesNotReadBackReplacesNothing) {
  const Scratch scratch;
  const std::string path = scratch / "a.nc";
  world().on_root([&] { write_text("file", path, "earlier"); });
  const auto fill = [](NetcdfFile& file) { set_attributes(file, {{"answer", 41.0}}); };
  const auto verify = [](NetcdfFile& file) {
    world().all_succeed(
        [&] { require(file.number_attribute(NetcdfFile::global, "answer") == 42, "damaged"); });
  };
  EXPECT_EQ(error_of([&] { write_netcdf(world(), path, fill, verify); }), "damaged");
  EXPECT_EQ(read_text("file", path, 100), "earlier");
}

}  // namespace
}  // namespace squall::test
