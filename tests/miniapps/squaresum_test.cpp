#include <squaresum/exact_sum.hpp>
#include <squaresum/squaresum.hpp>
#include <squaresum/sums.hpp>
#include <squaresum/variants.hpp>

#include <support/testing.hpp>

#include <cmath>

namespace squall::test {
namespace {

Result sum(const Communicator& comm, const std::string& kernels, const char* data, std::int64_t n) {
  return squaresum::run({{kernels, ""}, n, data, 0, "", "", 1}, Context(comm));
}

TEST(Squaresum, SumsIndicesExactly) {
  for (const std::string& kernels : names_of(squaresum::variants())) {
    for (const auto& [n, expected] :
         {std::pair{0, "0"}, {1, "0"}, {10, "285"}, {4'000'001, "21333341333334000000"}}) {
      const Result result = sum(world(), kernels, "index", n);
      EXPECT_EQ(std::get<std::string>(result.metrics[0].second), expected) << kernels;
      EXPECT_EQ(result.verdict(), Verdict::pass);
    }
  }
}

TEST(Squaresum, TermsBeyondSixtyFourBitsDoNotOverflow) {
  const Interval own{999'999'990'000, 10'000};
  __uint128_t expected = 0;
  for (auto i = own.first; i < own.end(); ++i) expected += static_cast<__uint128_t>(i) * i;
  for (const std::string& kernels : names_of(squaresum::variants()))
    EXPECT_TRUE(squaresum::sum_indices(kernels, own, alone()) == expected) << kernels;
}

TEST(Squaresum, TunedHasTheSameBitsEverywhere) {
  for (const auto& [data, digest] :
       {std::pair{"random", "d5e7782a510589e3"}, {"wide", "8bcdc7075fe237a1"}}) {
    for (const std::string& kernels : names_of(squaresum::variants()))
      EXPECT_EQ(sum(world(), kernels, data, 100'003).verdict(), Verdict::pass);
    EXPECT_EQ(digest_text(sum(world(), "tuned", data, 100'003).digest), digest);
  }
}

TEST(Squaresum, TheCheckMeasuresTheErrorOfAPlainSum) {
  const auto value_of = [](const Result& result) {
    return std::stod(std::get<std::string>(result.metrics[0].second));
  };
  double worst = 0;
  for (std::int64_t n = 50'000; n < 50'008; ++n) {
    const Result plain = sum(alone(), "atomic", "random", n);
    const double tuned = value_of(sum(alone(), "tuned", "random", n));
    const double ulps =
        std::abs(value_of(plain) - tuned) / (std::nextafter(tuned, INFINITY) - tuned);
    EXPECT_NEAR(plain.checks[0].value, ulps, 1);
    worst = std::max(worst, ulps);
  }
  EXPECT_GT(worst, 1);
}

TEST(Squaresum, TheJudgeIsExact) {
  squaresum::ExactSum exact;
  // 2^54 + 2 is a tie, which only the tiny last term can break.
  exact.add_squares({0x1p27, 1, -1, 0x1p-500});
  EXPECT_EQ(exact.rounded(alone()), 0x1p54 + 4);
}

}  // namespace
}  // namespace squall::test
