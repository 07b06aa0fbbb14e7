#include <hpcg/checks/rating.hpp>
#include <hpcg/problem/request.hpp>

#include <support/testing.hpp>

#include <algorithm>
#include <random>

namespace squall::test {
namespace {

std::vector<std::string> failed_in(const hpcg::Measurements& found) {
  std::vector<std::string> names;
  for (const Check& check : checks_of(found, hpcg::Rating(found))) {
    if (check.state != Check::State::passed) names.push_back(check.name);
  }
  return names;
}

TEST(Hpcg, ARunIsValidAndEachCheckFailsByItsOwnMeasurement) {
  using Found = hpcg::Measurements;
  const Found valid = hpcg::measure(
      {{{16, 16, 16}, {1, 1, world().size()}, {0, 0, world().rank()}}, 0}, Context(world()));
  EXPECT_THAT(failed_in(valid), testing::IsEmpty());
  const std::pair<const char*, void (*)(Found&)> faults[]{
      {"entries", [](Found& f) { --f.entries[3]; }},
      {"product", [](Found& f) { f.product_error = 1e-11; }},
      {"spectral", [](Found& f) { f.spectral.plain = 13; }},
      {"spectral_cycle", [](Found& f) { f.spectral.preconditioned = 3; }},
      {"symmetry", [](Found& f) { f.symmetry.product.by_hpcg = 1.1; }},
      {"symmetry_cycle", [](Found& f) { f.symmetry.cycle.by_hpcg = NAN; }},
      {"strict_symmetry", [](Found& f) { f.symmetry.product.in_roundings = 99; }},
      {"strict_symmetry_cycle", [](Found& f) { f.symmetry.cycle.in_roundings = 99; }},
      {"converged", [](Found& f) { f.has_converged = false; }},
      {"residual", [](Found& f) { f.true_residual += 1e-10; }},
      {"variance", [](Found& f) { f.set_residuals.insert(f.set_residuals.begin(), 0.01); }},
      {"repeats", [](Found& f) { f.unequal_sets = 1; }}};
  for (const auto& [name, spoil] : faults) {
    Found found = valid;
    spoil(found);
    EXPECT_THAT(failed_in(found), ElementsAre(name));
  }
}

TEST(Hpcg, TheRatingChargesExtraIterationsAndATenthOfTheSetUpForEachSet) {
  hpcg::Measurements found{{{104, 104, 104}, {2, 1, 1}}};
  for (int level = 0; level < hpcg::levels; ++level)
    found.entries[level] = found.geometry.on_level(level).all_entries();
  found.iterations = 50;
  found.set_seconds = {4, 6};
  EXPECT_EQ(found.entries[0], 59'774'200);
  EXPECT_NEAR(hpcg::Rating(found).gflops(), 41.4844 / 5, 2e-5);
  found.setup_seconds = 20;
  found.optimize_seconds = 30;
  found.iterations = 100;
  const double start = 4 * 2'249'728 + 2 * 59'774'200;  // Each set's first residual counts half.
  EXPECT_NEAR(hpcg::Rating(found).gflops(), (41.4844 - start / 2e9) / 10, 1e-5);
}

TEST(Hpcg, RanksAreArrangedAsNearToACubeAsTheyCanBeOrElseTheNearestCountsAreNamed) {
  for (int ranks = 1; ranks < 130; ++ranks) {
    std::optional<std::int64_t> least;
    const auto surface = [](const hpcg::Point& p) {
      return p[0] * p[1] + p[1] * p[2] + p[2] * p[0];
    };
    for (int z = 1; z <= 5; ++z) {
      for (int y = z; y <= 11; ++y) {
        const hpcg::Point box{ranks / y / z, y, z};
        if (hpcg::volume(box) == ranks && box[0] >= y && box[0] <= 8 * z)
          least = std::min(least.value_or(surface(box)), surface(box));
      }
    }
    if (!least) {
      EXPECT_THAT(error_of([&] { hpcg::arrange_ranks({}, ranks); }), HasSubstr("too flat"))
          << ranks;
      continue;
    }
    const hpcg::Point box = hpcg::arrange_ranks({}, ranks);
    EXPECT_EQ(std::pair(hpcg::volume(box), surface(box)), std::pair(std::int64_t{ranks}, *least));
  }
  EXPECT_EQ(hpcg::arrange_ranks({}, 4), (hpcg::Point{2, 2, 1}));
  EXPECT_EQ(hpcg::arrange_ranks({0, 0, 3}, 12), (hpcg::Point{2, 2, 3}));
  EXPECT_THAT(error_of([] { hpcg::arrange_ranks({}, 11); }), HasSubstr("use 10 or 12 ranks"));
  EXPECT_THAT(error_of([] { hpcg::arrange_ranks({9, 0, 0}, 9); }), HasSubstr("as 3 x 3 x 1"));
}

TEST(Hpcg, ASizeFromTheMemoryIsTheSmallestThatFillsIt) {
  EXPECT_EQ(hpcg::side_to_fill(1), 16);
  EXPECT_EQ(hpcg::side_to_fill(715.0 * 304 * 304 * 304 - 1), 304);
  EXPECT_EQ(hpcg::side_to_fill(715.0 * 304 * 304 * 304 + 1), 312);
}

TEST(Hpcg, ItsInputReadsTheSameHoweverItIsLaidOut) {
  std::mt19937 random(1);
  const auto any = [&](const std::vector<const char*>& words) {
    return words[random() % words.size()];
  };
  for (int trial = 0; trial < 300; ++trial) {
    const char* const end = any({"\n", "\r\n"});
    const auto gap = [&] { return any({" ", "\t", "  \t "}); };
    const auto rest = [&] {
      return text(any({"", " ", "\t# 8 8 8", "#2", " ! a comment", "  nx ny nz", " // 3"}), end,
                  any({"", "", "\n", "# 1 1 1\n"}));
    };
    const std::int64_t nx = 16 + 8 * static_cast<int>(random() % 40);
    const bool has_ranks = random() % 2 == 0;
    const std::string content = text(any({"HPCG benchmark input file", "", "3 runs"}), end,
                                     any({"Sandia", "32 32 32", ""}), end, any({"", " "}), nx,
                                     gap(), 24, gap(), 32, rest(), any({"1800", "1.8e3", "1800.0"}),
                                     rest(), has_ranks ? text(1, gap(), 2, gap(), 3, rest()) : "");
    const hpcg::Request request = hpcg::parse_dat(content, "f");
    EXPECT_EQ(request.sides, (hpcg::Point{nx, 24, 32})) << content;
    EXPECT_EQ(request.seconds, 1800) << content;
    EXPECT_EQ(request.ranks, has_ranks ? (hpcg::Point{1, 2, 3}) : hpcg::Point{}) << content;
  }
}

}  // namespace
}  // namespace squall::test
