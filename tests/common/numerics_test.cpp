#include <squall/array/transfer.hpp>
#include <squall/launch/launch.hpp>
#include <squall/math/digest.hpp>
#include <squall/math/median.hpp>
#include <squall/math/random.hpp>
#include <squall/math/reproducible_sum.hpp>
#include <squall/runtime/branchless.hpp>

#include <support/testing.hpp>

#include <cmath>
#include <random>

namespace squall::test {
namespace {

struct DivideAndTakeRoots {
  Array<double*> numbers;
  Array<double**> results;

  KOKKOS_FUNCTION void operator()(Index n) const {
    results(n, 0) = branchless::reciprocal(numbers(n));
    results(n, 1) = branchless::divide(numbers(n + 1), numbers(n));
    results(n, 2) = branchless::sqrt(Kokkos::abs(numbers(n)));
  }
};

/// The hardest numbers to round have long runs of ones or zeros, or are next to a square.
TEST(Branchless, RoundsAsTheHostDoes) {
  constexpr int count = ExecTraits<>::is_gpu ? 4'000'000 : 4000;
  std::mt19937_64 random(1);
  std::vector<double> numbers;
  for (int n = 0; n <= count; ++n) {
    const double any = 1 + std::ldexp(static_cast<double>(random() >> 12), -52);
    const double few = std::ldexp(static_cast<double>(random() % 9), -52);
    const double digits[]{any, 1 + few, 2 - few, any * any};
    numbers.push_back(std::ldexp(digits[random() % 4] * (random() % 2 == 0 ? 1 : -1),
                                 static_cast<int>(random() % 796) - 398));
  }
  const Array<double**> results("results", count, 3);
  parallel_for(count, DivideAndTakeRoots{to_device("numbers", numbers), results});
  const std::vector<double> got = to_vector(results);
  for (std::size_t n = 0; n < count; ++n) {
    ASSERT_EQ(got[3 * n], 1 / numbers[n]) << n;
    ASSERT_EQ(got[3 * n + 1], numbers[n + 1] / numbers[n]) << n;
    ASSERT_EQ(got[3 * n + 2], std::sqrt(std::abs(numbers[n]))) << n;
  }
}

TEST(Random, PhiloxGivesThePublishedAnswers) {
  const auto words = [](Kokkos::Array<std::uint32_t, 4> out) {
    return std::vector{out[0], out[1], out[2], out[3]};
  };
  EXPECT_THAT(words(philox({0, 0, 0, 0}, 0)),
              ElementsAre(0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8));
  EXPECT_THAT(words(philox({0x243f6a88, 0x85a308d3, 0x13198a2e, 0x03707344}, 0x299f31d0a4093822)),
              ElementsAre(0xd16cfe09, 0x94fdcceb, 0x5001e420, 0x24126ea1));
  Random random(9, 9);
  random.set_seed(0, 0);
  EXPECT_EQ(random.gen(), 0xe169c58d6627e8d5U);
  EXPECT_EQ(random.gen(), 0x9b00dbd8bc57ac4cU);
  EXPECT_NE(Random(1, 0).gen(), Random(0, 1).gen());
}

TEST(Random, DistributionsHaveTheirMeansAndVariances) {
  const auto expect_moments = [](double mean, double variance, const auto& draw) {
    constexpr int n = 100000;
    Random random(3, 4);
    double sum = 0;
    double squares = 0;
    for (int i = 0; i < n; ++i) {
      const double x = draw(random);
      sum += x;
      squares += (x - mean) * (x - mean);
    }
    EXPECT_NEAR(sum / n, mean, 5 * std::sqrt(variance / n));
    EXPECT_NEAR(squares / n / variance, 1, 0.05);
  };
  expect_moments(0.5, 1.0 / 12, [](Random& r) { return r.gen_uniform<float>(); });
  expect_moments(2, 3, [](Random& r) { return r.gen_uniform(-1.0, 5.0); });
  expect_moments(1, 4, [](Random& r) { return r.gen_normal(1.0, 2.0); });
  expect_moments(0.3, 0.21, [](Random& r) { return r.gen_bernoulli(0.3); });
  expect_moments(0.25, 0.0625, [](Random& r) { return r.gen_exponential(4.0); });
  expect_moments(std::exp(0.125), std::expm1(0.25) * std::exp(0.25),
                 [](Random& r) { return r.gen_lognormal(0.0, 0.5); });
}

TEST(Portable, AgreesWithTheMathLibrary) {
  for (int n = 1; n < 2000; ++n) {
    const double x = n * 0.0173;
    EXPECT_NEAR(portable::exp(x - 17) / std::exp(x - 17), 1, 5e-16);
    EXPECT_NEAR(portable::log(x), std::log(x), 5e-16 * std::abs(std::log(x)));
    EXPECT_NEAR(portable::pow(x, 1.4) / std::pow(x, 1.4), 1, 2e-15);
    EXPECT_NEAR(portable::cos_quarter_turns(n / 2000.0), std::cos(n * std::numbers::pi / 4000),
                5e-16);
  }
}

TEST(Portable, SoDoTheFunctionsForFloats) {
  for (int n = -8700; n <= 8800; n += 7) {
    const float x = static_cast<float>(n) / 100;
    EXPECT_NEAR(portable::expf(x) / std::exp(double{x}), 1, 1.3e-7) << x;
    for (const float y : {std::exp(x), 1 + x / 100}) {
      const double exact = std::log(double{y});
      EXPECT_NEAR(portable::logf(y), exact, 2.5e-7 * std::abs(exact)) << y;
    }
  }
  EXPECT_EQ(portable::expf(0), 1);
  EXPECT_EQ(portable::logf(1), 0);
  EXPECT_EQ(portable::expf(-1000), portable::expf(-87));
  EXPECT_EQ(portable::expf(1000), portable::expf(88));
}

template <class T> struct DivideAndRoot {
  Array<T*> values;
  KOKKOS_FUNCTION void operator()(Index n) const {
    values(2 * n) /= values(2 * n + 1);
    values(2 * n + 1) = Kokkos::sqrt(values(2 * n + 1));
  }
};

template <class T> void expect_the_roundings_of_the_host() {
  std::mt19937 random(5);
  std::vector<T> values(20000);
  for (T& value : values) value = std::lognormal_distribution<T>(0, 5)(random);
  const Array<T*> on_device = to_device("values", values);
  parallel_for("divide", values.size() / 2, DivideAndRoot<T>{on_device});
  for (std::size_t n = 0; n < values.size(); n += 2) {
    values[n] /= values[n + 1];
    values[n + 1] = std::sqrt(values[n + 1]);
  }
  EXPECT_EQ(to_vector(on_device), values);
}

TEST(Portable, TheDeviceRoundsDivisionsAndRootsCorrectly) {
  expect_the_roundings_of_the_host<float>();
  expect_the_roundings_of_the_host<double>();
}

TEST(Median, IsTheMiddleOfTheSortedValues) {
  EXPECT_EQ(median({}), 0);
  EXPECT_EQ(median({9, 1, 4}), 4);
  EXPECT_EQ(median({2, 9, 1, 4, 100, 3}), 3.5);
}

TEST(Digest, DependsOnPositionsButNotOnTheKindOfNaN) {
  EXPECT_NE(digest_term(0, 1) + digest_term(1, 2), digest_term(0, 2) + digest_term(1, 1));
  EXPECT_EQ(digest_term(5, NAN), digest_term(5, -NAN));
}

double squares_of(const std::vector<double>& values) {
  return sum_of_squares(to_device("values", values)).value();
}

double sum_of(const std::vector<double>& values) {
  ReproducibleSum sum;
  for (const double value : values) sum.add(value);
  return sum.value();
}

TEST(ReproducibleSum, IsTheRoundedExactSumOfWholeNumbers) {
  std::mt19937_64 random(1);
  for (const int scale : {-560, -40, 0, 13, 440}) {
    std::vector<double> values;
    __uint128_t exact = 0;
    for (int i = 0; i < 70001; ++i) {
      const std::uint64_t whole = random() >> (11 + random() % 40);
      exact += __uint128_t{whole} * whole;
      values.push_back(std::ldexp(static_cast<double>(whole) * (i % 2 == 0 ? 1 : -1), scale));
    }
    EXPECT_EQ(squares_of(values), std::ldexp(static_cast<double>(exact), 2 * scale)) << scale;
  }
}

TEST(ReproducibleSum, HasTheSameBitsInAnyOrderAndOnAnySplit) {
  std::mt19937_64 random(2);
  for (const int orders : {1, 30, 120, 1000}) {
    std::vector<double> values(5000);
    for (double& value : values)
      value = std::ldexp(std::normal_distribution()(random),
                         static_cast<int>(random() % orders) - orders / 2);
    const double squares = squares_of(values);
    const double plain = sum_of(values);
    for (int trial = 0; trial < 5; ++trial) {
      std::shuffle(values.begin(), values.end(), random);
      std::vector<ReproducibleSum> parts(1 + random() % 400);
      for (const double value : values) parts[random() % parts.size()].add_square(value);
      ReproducibleSum joined;
      for (const ReproducibleSum& part : parts) joined += part;
      EXPECT_EQ(joined.value(), squares);
      EXPECT_EQ(squares_of(values), squares);
      EXPECT_EQ(sum_of(values), plain);
    }
  }
}

TEST(ReproducibleSum, KeepsTermsAtTheTopOfABin) {
  for (const double term : {std::nextafter(0x1p24, 0), 0x1p24, std::nextafter(0x1p49, 0), 0x1p49}) {
    for (const int count : {1, 4096, 20001}) {
      const auto whole = static_cast<__uint128_t>(std::ldexp(term, 52 - std::ilogb(term)));
      const double exact =
          std::ldexp(static_cast<double>(whole * whole * count), 2 * (std::ilogb(term) - 52));
      EXPECT_EQ(squares_of(std::vector<double>(count, term)), exact) << term << ' ' << count;
    }
  }
}

TEST(ReproducibleSum, HandlesCancellationAndTheEndsOfTheRange) {
  constexpr double infinity = std::numeric_limits<double>::infinity();
  EXPECT_EQ(sum_of({1e12, -0.1, -1e12}), -0.1);
  EXPECT_EQ(sum_of({1.7e308, 1.7e308, -1.7e308}), 1.7e308);
  EXPECT_EQ(sum_of({5e-324, 5e-324}), 1e-323);
  EXPECT_EQ(sum_of({1, -infinity}), -infinity);
  EXPECT_TRUE(std::isnan(sum_of({infinity, -infinity})));
  EXPECT_EQ(squares_of({}), 0);
  EXPECT_EQ(squares_of({1, 1e200}), infinity);
  EXPECT_EQ(squares_of({1, -infinity}), infinity);
  EXPECT_TRUE(std::isnan(squares_of({1, NAN, infinity})));
  EXPECT_EQ(sum_of_squares(to_device("large", std::vector{0x3p1000, 0x4p1000})).root(), 0x5p1000);
}

}  // namespace
}  // namespace squall::test
