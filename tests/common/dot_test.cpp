#include <squall/array/transfer.hpp>
#include <squall/math/detail/vector_tiles.hpp>

#include <support/testing.hpp>

#include <algorithm>
#include <cmath>
#include <random>

namespace squall::test {
namespace {

using Pairs = std::vector<std::pair<double, double>>;

/// The dot product, once every kernel has been seen to agree with adding one term at a time.
double dot_of(const Pairs& pairs) {
  std::vector<double> first;
  std::vector<double> second;
  ReproducibleSum one_by_one;
  for (const auto& [a, b] : pairs) {
    first.push_back(a);
    second.push_back(b);
    one_by_one.add_product(a, b);
  }
  const Array<double*> a = to_device("a", first);
  const Array<double*> b = to_device("b", second);
  const auto tiled = [&]<class Tiles>(Tiles tiles) {
    return detail::sum_with(DefaultExec(), "dot",
                            detail::SumProducts<Tiles>{tiles, a.data(), b.data()});
  };
  const auto same = testing::NanSensitiveDoubleNear(one_by_one.value(), 0);
  EXPECT_THAT(sum_of_products(a, b).value(), same);
  EXPECT_THAT(tiled(VectorTiles<true, 4>(std::ssize(pairs), 512)).value(), same);
  EXPECT_THAT(tiled(VectorTiles<>(std::ssize(pairs), 3)).value(), same);
  return one_by_one.value();
}

TEST(Dot, RoundsTheExactSumOfWholeNumbersThatNearlyCancel) {
  std::mt19937_64 random(3);
  const auto whole = [&] { return static_cast<std::int64_t>(random() >> 17) - (1LL << 46); };
  for (const int count : {0, 1, 63, 500, 9001}) {
    Pairs pairs;
    __int128_t exact = 0;
    for (int n = 0; n < count; ++n) {
      const std::int64_t a = whole();
      const std::int64_t b = whole();
      const std::int64_t near_b = b + static_cast<std::int64_t>(random() % 3) - 1;
      pairs.insert(pairs.end(), {{a, b}, {-a, near_b}});
      exact += __int128_t{a} * b - __int128_t{a} * near_b;
    }
    std::shuffle(pairs.begin(), pairs.end(), random);
    EXPECT_EQ(dot_of(pairs), static_cast<double>(exact)) << count;
  }
}

TEST(Dot, KeepsTheRoundingErrorOfAProduct) {
  const double near_one = 1 + 0x1p-30;
  EXPECT_EQ(dot_of({{near_one, near_one}, {-1, 1 + 0x1p-29}}), 0x1p-60);
  EXPECT_EQ(dot_of({{0x1p900, 0x1p-900}, {-3, 1}, {0x1p-30, 0x1p-20}}), -2 + 0x1p-50);
}

TEST(Dot, DoesNotDependOnTheOrderOfTermsOfAnySize) {
  std::mt19937 random(5);
  for (const int range : {60, 500}) {
    const auto any = [&] {
      return std::ldexp(std::normal_distribution()(random),
                        static_cast<int>(random() % range) - range / 2);
    };
    Pairs pairs(6000);
    for (auto& pair : pairs) pair = {any(), any()};
    const double shuffled = dot_of(pairs);
    std::sort(pairs.begin(), pairs.end(), [](const auto& a, const auto& b) {
      return std::abs(a.first * a.second) < std::abs(b.first * b.second);
    });
    EXPECT_EQ(dot_of(pairs), shuffled);
  }
}

TEST(Dot, PassesOnInfinitiesAndNans) {
  const auto with = [](double first, double last) {
    Pairs pairs(700, {1, 2});
    pairs[3].first = first;
    pairs[650].first = last;
    return dot_of(pairs);
  };
  EXPECT_EQ(with(-INFINITY, 1), -INFINITY);
  EXPECT_EQ(with(1, 1e308), INFINITY);
  EXPECT_TRUE(std::isnan(with(INFINITY, -INFINITY)));
  EXPECT_TRUE(std::isnan(with(1, NAN)));
  EXPECT_THAT(error_of([] { sum_of_products(Array<double*>("a", 2), Array<double*>("b", 3)); }),
              HasSubstr("not 2 and 3"));
}

}  // namespace
}  // namespace squall::test
