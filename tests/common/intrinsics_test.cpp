#include <squall/array/transfer.hpp>
#include <squall/math/componentwise.hpp>
#include <squall/math/intrinsics.hpp>

#include <support/testing.hpp>

#include <cmath>

namespace squall::test {

namespace in = intrinsics;
using testing::DoubleNear;
using testing::Pointwise;

template <class T> Array<T*> device(const std::vector<T>& values) {
  return to_device("values", values);
}

template <class A> A filled(std::initializer_list<typename A::value_type> values) {
  A array{};
  std::copy(values.begin(), values.end(), array.begin());
  return array;
}

TEST(Intrinsics, ElementalFunctions) {
  EXPECT_EQ(in::abs(-3), 3);
  EXPECT_EQ(in::sign(2.0, -1), -2.0);
  EXPECT_EQ(in::sign(-2.0, -0.0), 2.0);
  EXPECT_EQ(in::merge(1, 2, false), 2);
  const auto a = device<double>({-1, 2});
  EXPECT_THAT(to_vector(in::abs(a)), ElementsAre(1, 2));
  EXPECT_THAT(to_vector(in::sign(a, device<double>({1, -1}))), ElementsAre(1, -2));
  EXPECT_THAT(to_vector(in::merge(a, 7.0, device<int>({0, 1}))), ElementsAre(7, 2));
  EXPECT_THAT(in::abs(filled<SArray<int, 2>>({-4, 5})), ElementsAre(4, 5));
}

TEST(Intrinsics, Inquiries) {
  const Array_F<float**> f("f", {0, 2}, 5);
  EXPECT_EQ(in::size(f), 15U);
  EXPECT_EQ(in::size(f, 2), 5U);
  EXPECT_EQ(in::size(SArray<int, 4, 6>{}, 0), 4U);
  EXPECT_THAT(in::shape(f), ElementsAre(3, 5));
  EXPECT_THAT(in::lbound(f), ElementsAre(0, 1));
  EXPECT_THAT(in::ubound(f), ElementsAre(2, 5));
  EXPECT_EQ(in::lbound(f, 2) + in::ubound(f, 1), 3);
  EXPECT_TRUE(in::allocated(f) && !in::associated(Array<int*>()));
  EXPECT_EQ(in::epsilon(f), 0x1p-23F);
  EXPECT_EQ(in::huge(1), 2147483647);
  EXPECT_EQ(in::tiny(1.0), 0x1p-1022);
}

TEST(Intrinsics, Reductions) {
  const auto a = device<double>({3, -2, 0, 5, 5});
  EXPECT_EQ(in::sum(a), 11);
  EXPECT_EQ(in::product(device<double>({3, -2, 4})), -24);
  EXPECT_EQ(in::count(a), 4U);
  EXPECT_TRUE(in::any(a) && !in::all(a));
  EXPECT_EQ(in::minval(a), -2);
  EXPECT_EQ(in::maxval(a), 5);
  EXPECT_THAT(in::maxloc(a), ElementsAre(3));
  EXPECT_THAT(in::minloc(device<double>({NAN, 4, 1, NAN})), ElementsAre(2));
  EXPECT_EQ(in::sum(device<double>({})), 0);
  EXPECT_THAT(in::minloc(filled<SArray_F<int, Bnds{-1, 1}>>({4, 1, 1})), ElementsAre(0));
}

TEST(Intrinsics, MinlocOfAThreeByFourByFiveArray) {
  const Array<double***, Kokkos::HostSpace> c("c", 3, 4, 5);
  const Array_F<double***, Kokkos::HostSpace> f("f", 3, {0, 3}, 5);
  c(2, 1, 3) = f(2, 1, 3) = -1;
  EXPECT_THAT(in::minloc(c), ElementsAre(2, 1, 3));
  EXPECT_THAT(in::minloc(c.createDeviceCopy()), ElementsAre(2, 1, 3));
  EXPECT_THAT(in::minloc(f.createDeviceCopy()), ElementsAre(2, 1, 3));
}

TEST(Intrinsics, MinlocRepeatsOverAMillionValues) {
  std::vector<double> values(1'000'000, 1);
  for (std::size_t i = 345'678; i < values.size(); i += 1001) values[i] = -1;
  const auto a = device(values);
  for (int repeat = 0; repeat < 20; ++repeat) ASSERT_THAT(in::minloc(a), ElementsAre(345'678));
}

TEST(Intrinsics, SmallMatrices) {
  const auto a = filled<SArray<double, 2, 3>>({1, 2, 3, 4, 5, 6});
  EXPECT_THAT(in::transpose(a), ElementsAre(1, 4, 2, 5, 3, 6));
  EXPECT_THAT(in::matmul_rc(a, in::transpose(a)), ElementsAre(14, 32, 32, 77));
  EXPECT_THAT(in::matmul_rc(a, filled<SArray<double, 3>>({1, 0, -1})), ElementsAre(-2, -2));
  EXPECT_THAT(in::matmul_cr(a, filled<SArray<double, 2>>({1, 1})), ElementsAre(5, 7, 9));
  EXPECT_THAT(in::matmul_cr(a, filled<SArray<double, 1, 2>>({1, -1})), ElementsAre(-3, -3, -3));
  // The first pivot is zero. In column-major order this is [0 2; 4 1].
  const auto f = filled<SArray_F<double, Bnds{0, 1}, Bnds{1, 2}>>({0, 4, 2, 1});
  EXPECT_THAT(in::matinv(f), ElementsAre(-0.125, 0.5, 0.25, 0));
}

std::vector<double> in_a_kernel() {
  const Array<double*> result("result", 1);
  parallel_for(
      1, KOKKOS_LAMBDA(int) {
        using namespace componentwise;
        SArray<double, 2, 2> m;
        m = 1;
        m(0, 0) = 2;
        result(0) = in::sum(in::matmul_rc(in::matinv(m), m) * 3 + m) + in::maxval(abs(-m));
      });
  return to_vector(result);
}

TEST(Intrinsics, StackArraysWorkInAKernel) { EXPECT_THAT(in_a_kernel(), ElementsAre(13)); }

TEST(Componentwise, Operators) {
  using namespace componentwise;
  const auto a = filled<SArray<int, 3>>({0, 2, 6});
  EXPECT_THAT(+a + a - 1, ElementsAre(-1, 3, 11));
  EXPECT_THAT(-a * a / 8.0, ElementsAre(0, -0.5, -4.5));
  EXPECT_THAT(a < 2, ElementsAre(true, false, false));
  EXPECT_THAT(a > 2, ElementsAre(false, false, true));
  EXPECT_THAT(a <= 2 && 2 >= a, ElementsAre(true, true, false));
  EXPECT_THAT(a == 6 || !a, ElementsAre(true, false, true));
  EXPECT_THAT(a != 2, ElementsAre(true, false, true));
}

TEST(Componentwise, KeepsTheLeftBoundsAndChecksShapes) {
  using namespace componentwise;
  const Array_F<int*> left("left", {5, 6});
  const Array_F<float*> right("right", 2);
  left = 3;
  right = 0.5;
  const Array_F<float*> sum = left + right;
  EXPECT_EQ(sum.createHostCopy()(6), 3.5F);
  EXPECT_EQ(in::count(1 < sqrt(sum)), 2U);
  EXPECT_THAT(error_of([&] { left + Array_F<float*>("long", 3); }), HasSubstr("2 and 3"));
}

TEST(Componentwise, FunctionsAgreeWithTheStandardLibrary) {
  namespace cw = componentwise;
  const auto a = filled<SArray<double, 2>>({0.3, 0.8});
#define EXPECT_LIKE_STD(name) \
  EXPECT_THAT(cw::name(a),    \
              Pointwise(DoubleNear(1e-15), std::vector<double>{std::name(0.3), std::name(0.8)}))
  EXPECT_LIKE_STD(abs);
  EXPECT_LIKE_STD(sqrt);
  EXPECT_LIKE_STD(cbrt);
  EXPECT_LIKE_STD(sin);
  EXPECT_LIKE_STD(cos);
  EXPECT_LIKE_STD(tan);
  EXPECT_LIKE_STD(asin);
  EXPECT_LIKE_STD(acos);
  EXPECT_LIKE_STD(atan);
  EXPECT_LIKE_STD(exp);
  EXPECT_LIKE_STD(log);
  EXPECT_LIKE_STD(log10);
  EXPECT_LIKE_STD(log2);
  EXPECT_LIKE_STD(floor);
  EXPECT_LIKE_STD(ceil);
  EXPECT_LIKE_STD(round);
  EXPECT_DOUBLE_EQ(cw::pow(a, 2)(1), 0.64);
  const auto odd = filled<SArray<double, 3>>({1, NAN, INFINITY});
  EXPECT_THAT(cw::isnan(odd), ElementsAre(false, true, false));
  EXPECT_THAT(cw::isinf(odd), ElementsAre(false, false, true));
}

}  // namespace squall::test
