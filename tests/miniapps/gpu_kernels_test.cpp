// The sums that are written for GPUs, on whichever backend this build has.

#include <hpcg/reference/natural_order.hpp>
#include <squaresum/kernels/team.hpp>
#include <squaresum/sums.hpp>

#include <squall/array/transfer.hpp>
#include <squall/math/detail/vector_tiles.hpp>
#include <squall/math/digest.hpp>

#include <support/testing.hpp>

namespace squall::test {

TEST(GpuKernels, ColumnsOfSquaresGiveTheBitsOfTuned) {
  for (const bool wide : {false, true}) {
    // In the largest, a thread has more terms than one batch holds.
    for (const Index size : {0, 1, 2047, 2049, 100'003, 1'200'000}) {
      const squaresum::Values values({0, size}, wide, 0);
      const Array<double*> array = to_device("values", values.copy({0, size}));
      for (const int threads : {1, 4096}) {
        const detail::SumSquares<VectorTiles<true>> kernel{{size, threads}, array.data()};
        EXPECT_EQ(detail::sum_with(DefaultExec(), "squares", kernel).value(),
                  values.sum("tuned", alone()))
            << size << " values on " << threads;
      }
    }
  }
}

TEST(GpuKernels, WideSumsCarryAsTheCompilersOwnIntegersDo) {
  squaresum::Wide sum;
  __uint128_t expected = 0;
  for (int n = 0; n < 10'000; ++n) {
    const std::uint64_t term = n % 7 == 0 ? ~sum.low + n % 2 : digest_bits(n, 0) >> n % 3;
    sum += {term, 0};
    expected += term;
    ASSERT_EQ(__uint128_t{sum.high} << 64 | sum.low, expected) << n;
  }
}

TEST(GpuKernels, TeamsOfSeveralThreadsSumExactly) {
  const int team_size = std::min(DefaultExec().concurrency(), 64);
  if (team_size < 2) GTEST_SKIP() << "it needs two threads";
  // The sum of the squares below 4,000,001 is 21333341333334000000.
  const squaresum::Wide sum =
      squaresum::TeamSum::sum(DefaultExec(), squaresum::IndexSquares{{0, 4'000'001}}, team_size);
  EXPECT_EQ(sum.high, 1U);
  EXPECT_EQ(sum.low, 2886597259624448384U);
  const squaresum::ValueSquares threes{to_device("threes", std::vector<double>(20'001, 3))};
  EXPECT_EQ(squaresum::TeamSum::sum(DefaultExec(), threes, team_size), 9 * 20'001);
}

}  // namespace squall::test
