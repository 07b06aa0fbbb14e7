#include <squall/app/probe/memory.hpp>
#include <squall/app/report/launch.hpp>
#include <squall/app/report/output.hpp>
#include <squall/io/files.hpp>
#include <squall/runtime/device.hpp>

#include <support/testing.hpp>

#include <fstream>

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

TEST(HostMemory, IsTheLeastThatAnyControlGroupLeaves) {
  const Scratch scratch;
  const auto put = [&](const std::string& name, const std::string& content) {
    std::filesystem::create_directories(std::filesystem::path(scratch / name).parent_path());
    std::ofstream(scratch / name) << content;
  };
  put("proc/meminfo", "MemTotal: 9000 kB\nMemAvailable:   8000 kB\n");
  EXPECT_EQ(available_host_bytes(scratch / ""), 8'192'000U);

  put("proc/self/cgroup", "9:cpu:/other\n4:hugetlb,memory:/slurm/job:7/step\n0::/\n");
  put("sys/fs/cgroup/memory/slurm/job:7/step/memory.limit_in_bytes", "9223372036854771712\n");
  put("sys/fs/cgroup/memory/slurm/job:7/memory.limit_in_bytes", "5000\n");
  put("sys/fs/cgroup/memory/slurm/job:7/memory.stat", "rss 1\ntotal_rss_huge 2\ntotal_rss 1200\n");
  EXPECT_EQ(available_host_bytes(scratch / ""), 3800U);

  put("proc/self/cgroup", "0::/job/step\n");
  put("sys/fs/cgroup/job/step/memory.max", "max\n");
  put("sys/fs/cgroup/job/memory.max", "7000\n");
  put("sys/fs/cgroup/job/memory.stat", "anon 500\nfile 6000\n");
  EXPECT_EQ(available_host_bytes(scratch / ""), 6500U);
}

TEST(App, AFileThatDoesNotReadBackReplacesNothing) {
  const Scratch scratch;
  const std::string path = scratch / "a.nc";
  world().on_root([&] { std::ofstream(path) << "earlier"; });
  const auto fill = [](NetcdfFile& file) { set_attributes(file, {{"answer", 41.0}}); };
  const auto verify = [](NetcdfFile& file) {
    world().all_succeed(
        [&] { require(file.number_attribute(NetcdfFile::global, "answer") == 42, "damaged"); });
  };
  EXPECT_EQ(error_of([&] { write_netcdf(world(), path, fill, verify); }), "damaged");
  EXPECT_EQ(read_text("file", path, 100), "earlier");
}

TEST(App, AWrongResultDoesNotCostTheEarlierOutput) {
  const Scratch scratch;
  const std::string path = scratch / "a.nc";
  const auto fill = [](NetcdfFile& file) { set_attributes(file, {{"answer", 41.0}}); };
  for (const double error : {0, 1}) {
    write_netcdf(world(), path, [](NetcdfFile& file) { set_attributes(file, {{"answer", 40.0}}); });
    Result result;
    result.checks = {Check::at_most("answer", error, 0)};
    write_result(world(), path, result, fill);
    EXPECT_EQ(std::filesystem::exists(path + ".earlier"), error > 0);
    EXPECT_EQ(result.checks[0].note.ends_with("a.nc.earlier"), error > 0);
    world().barrier();
  }
  const NetcdfFile kept(world(), path + ".earlier", NetcdfFile::Mode::read);
  EXPECT_EQ(kept.number_attribute(NetcdfFile::global, "answer"), 40);
}

TEST(App, ReadingBackAllowsForRoundingAndForRanksThatWriteOnePlace) {
  const Scratch scratch;
  NetcdfFile file(world(), scratch / "a.nc", NetcdfFile::Mode::create);
  file.add_variable<float>("rounded", {});
  file.add_variable<int>("contested", {});
  const double third = 1.0 / 3;
  int rank = world().rank();
  file.write("rounded", {}, &third);
  file.write("contested", {}, &rank);
  double stored = 0;
  file.read("rounded", {}, &stored);
  file.read("contested", {}, &rank);
  EXPECT_EQ(stored, 1.0F / 3);
  EXPECT_LT(rank, world().size());
}

TEST(Files, SpaceIsSetAsideWithOrWithoutGrowingTheFile) {
  const Scratch scratch;
  std::ofstream(scratch / "a") << "abc";
  set_space_aside("file", scratch / "a", 0, 10'000);
  EXPECT_EQ(std::filesystem::file_size(scratch / "a"), 3U);
  reserve_space("file", scratch / "a", 10'000);
  EXPECT_EQ(std::filesystem::file_size(scratch / "a"), 10'000U);
  EXPECT_THAT(error_of([&] { reserve_space("file", scratch / "a", std::int64_t{1} << 60); }),
              HasSubstr("no space left"));
}

}  // namespace
}  // namespace squall::test
