#include <squall/array/array_f.hpp>
#include <squall/array/scalar_live_out.hpp>
#include <squall/array/transfer.hpp>
#include <squall/launch/launch.hpp>

#include <support/testing.hpp>

#include <numeric>

namespace squall::test {

using Host = Kokkos::HostSpace;

template <class A> A counting(A array) {
  std::iota(array.begin(), array.end(), 0);
  return array;
}

static_assert(std::is_same_v<ViewType<float, 3>::type, float***>);
static_assert(
    std::is_base_of_v<Kokkos::View<int**, Kokkos::LayoutRight, DeviceSpace>, Array<int**>>);
static_assert(!std::is_convertible_v<Array_F<int**>, Array_F<int**>::view_type>);
static_assert(!std::is_constructible_v<Array<int*>, Array_F<int*>>);
static_assert(!std::is_convertible_v<std::string, Array<char*>> &&
              !std::is_convertible_v<const char*, Array_F<const char*>>);
static_assert(std::is_convertible_v<Array<int*>, Array<const int*>> &&
              !std::is_convertible_v<Array<const int*>, Array<int*>>);
static_assert(is_Array<Array_F<int*>> && !is_Array<SArray<int, 1>> &&
              is_SArray<const SArray<int, 1>&> && !is_Array<int>);
static_assert(is_cstyle<Array<int*>> && is_fstyle<SArray_F<int, Bnds{0, 1}>> &&
              !is_fstyle<Array<int*>>);
static_assert(on_device<Array<int*>> && !on_device<Array<int*, Host>> &&
              SArray<int, 2, 3>::rank == 2);
static_assert(std::is_same_v<decltype(std::declval<const SArray<int, 2>&>()(0)), const int&>);

TEST(Array, IsRowMajorFromZeroAndStartsZeroed) {
  EXPECT_THAT(to_vector(Array<int*>("zeros", 2)), ElementsAre(0, 0));
  const auto a = counting(Array<int***, Host>("a", 2, 3, 4));
  EXPECT_EQ(a(1, 2, 3), 23);
  EXPECT_EQ(a.label(), "a");
  EXPECT_THAT(a.extents(), ElementsAre(2, 3, 4));
  EXPECT_THAT(a.lbounds(), ElementsAre(0, 0, 0));
  EXPECT_THAT(a.ubounds(), ElementsAre(1, 2, 3));
  EXPECT_THAT(a.unpack_global_index(14), ElementsAre(1, 0, 2));
  EXPECT_EQ(a.get_View()(0, 1, 0), 4);
  EXPECT_FALSE(Array<int*>().is_allocated());
}

TEST(Array, FortranStyleIsColumnMajorWithItsOwnBounds) {
  const auto a = counting(Array_F<int***, Host>("a", {-1, 0}, 3, {5, 8}));
  EXPECT_EQ(a(0, 1, 5), 1);
  EXPECT_EQ(a(-1, 2, 6), 8);
  EXPECT_EQ(a.lbounds()(3), 5);
  EXPECT_THAT(a.ubounds(), ElementsAre(0, 3, 8));
  EXPECT_THAT(a.unpack_global_index(9), ElementsAre(0, 2, 6));
  const Array_F<const int***, Host> constant = a;
  EXPECT_EQ(constant(-1, 2, 6), 8);
  EXPECT_EQ(Array_F<int**>("empty", {3, 1}, 5).size(), 0U);
}

TEST(Array, ReachesRankEight) {
  EXPECT_EQ(counting(Array<int********, Host>("c", 2, 2, 2, 2, 2, 2, 2, 2))(1, 0, 0, 0, 0, 0, 1, 1),
            131);
  EXPECT_EQ(counting(Array_F<int********, Host>("f", 2, 2, 2, 2, 2, 2, 2, {0, 1}))(2, 2, 1, 1, 1, 1,
                                                                                   1, 1),
            131);
}

TEST(Array, WrapsAPointer) {
  int values[]{1, 2, 3, 4, 5, 6};
  EXPECT_EQ((Array<int**, Host>(values, 2, 3)(1, 0)), 4);
  EXPECT_EQ((Array_F<int**, Host>(values, 2, {0, 2})(1, 1)), 3);
}

TEST(Array, SlicesAndSubsets) {
  const auto c = counting(Array<int***, Host>("c", 3, 2, 2));
  EXPECT_THAT(to_vector(c.slice<1>(2, 1, COLON)), ElementsAre(10, 11));
  EXPECT_EQ(c.slice<2>(1, COLON, COLON)(1, 0), 6);
  EXPECT_EQ(c.subset_slowest_dimension(1, 2)(0, 0, 1), 5);
  EXPECT_THAT(c.subset_slowest_dimension(2).extents(), ElementsAre(2, 2, 2));

  const auto f = counting(Array_F<int***, Host>("f", {0, 1}, 2, {-1, 1}));
  EXPECT_THAT(f.slice<2>(COLON, COLON, 0).lbounds(), ElementsAre(0, 1));
  EXPECT_EQ(f.slice<1>(COLON, 2, 1)(1), 11);
  EXPECT_EQ(f.subset_slowest_dimension(0, 1)(0, 1, 0), 4);
  EXPECT_THAT(f.subset_slowest_dimension(0).ubounds(), ElementsAre(1, 2, 0));
  EXPECT_THAT(error_of([&] { f.subset_slowest_dimension(0, 2); }), HasSubstr("0 and 2"));
}

TEST(Array, Reshapes) {
  const auto c = counting(Array<int**, Host>("c", 2, 6));
  EXPECT_EQ(c.reshape(2, 3, 2)(1, 1, 0), 8);
  EXPECT_EQ(c.collapse()(7), 7);
  EXPECT_THAT(error_of([&] { c.reshape(5); }), HasSubstr("12 and 5"));
  const auto f = counting(Array_F<int**, Host>("f", {0, 1}, 6));
  EXPECT_EQ(f.reshape(3, {0, 3})(1, 1), 3);
  EXPECT_EQ(f.flatten()(1), 0);
  EXPECT_EQ(f.collapse(-4)(0), 4);
}

TEST(Array, AnAliasKeepsTheStorageAlive) {
  const std::size_t before = pool_stats().live_blocks;
  auto row = Array<int**>("c", 2, 3).slice<1>(1, COLON);
  auto column = Array_F<int**>("f", 2, 3).reshape(6);
  EXPECT_EQ(pool_stats().live_blocks, before + 2);
  EXPECT_EQ(column.label(), "f");
  row = {};
  column = {};
  EXPECT_EQ(pool_stats().live_blocks, before);
}

TEST(Array, CopiesAreAlwaysNewAndKeepTheirBounds) {
  const auto host = counting(Array_F<int*, Host>("a", {4, 6}));
  const auto device = host.createDeviceCopy();
  EXPECT_NE(host.createHostCopy().data(), host.data());
  EXPECT_NE(device.createDeviceCopy().data(), device.data());
  EXPECT_EQ(device.as<double>().createHostCopy()(6), 2.0);
  EXPECT_EQ(device.createHostObject().lbounds()(1), 4);
  EXPECT_EQ((host.clone_object<DeviceSpace, float>().ubounds()(1)), 6);
  const auto other = host.createDeviceObject();
  other = 9;
  other.deep_copy_to(host);
  EXPECT_EQ(text(host), "a(4:6) 9 9 9\n");
  EXPECT_THAT(error_of([&] { host.deep_copy_to(Array<int*>("short", 2)); }),
              HasSubstr("\"short\" (2 values)"));
}

TEST(Array, NewObjectsAreZeroEvenWhereThePoolHeldOtherValues) {
  const Array_F<int**> model("model", {-1, 1}, 5);
  for (int round = 0; round < 3; ++round) {
    const auto device = model.createDeviceObject();
    const auto host = model.createHostObject();
    const auto other = model.clone_object<DeviceSpace, float>();
    EXPECT_EQ(to_vector(device), std::vector<int>(15));
    EXPECT_EQ(to_vector(host), std::vector<int>(15));
    EXPECT_EQ(to_vector(other), std::vector<float>(15));
    device = 9;
    host = 9;
    other = 9;
  }
  EXPECT_THAT(model.clone_uninitialized().lbounds(), ElementsAre(-1, 1));
}

TEST(Array, TakesExtentsFromItsType) {
  const auto pairs = counting(Array<int* [2], Host>("pairs", 3));
  const Array<const int**, Host> plain = pairs;
  const Array<int[3][2]> fixed = pairs.createDeviceCopy();
  EXPECT_THAT(plain.extents(), ElementsAre(3, 2));
  EXPECT_THAT(to_vector(fixed.slice<1>(2, COLON)), ElementsAre(4, 5));
  EXPECT_EQ((Array<int[6], Host>(pairs.data())(5)), 5);
  EXPECT_THAT(error_of([] { Array<int* [2]>("wide", 3, 4); }), HasSubstr("its type fixes 2"));
}

TEST(Array, RefusesImpossibleSizes) {
  EXPECT_THAT(error_of([] { Array<int*>("negative", -3); }), HasSubstr("-3"));
  EXPECT_THAT(error_of([] { Array<int**>("vast", Index{1} << 32, Index{1} << 32); }),
              HasSubstr("out of memory for \"vast\""));
}

int far_element() {
  const Array<char**> large(uninitialized("large"), 3, 1 << 30);
  const Array_F<char**> fortran(large.data(), 1 << 30, 3);
  const ScalarLiveOut<int> seen(-1);
  parallel_for(
      1, KOKKOS_LAMBDA(int) {
        large(2, 77) = 42;
        seen = fortran(78, 3) + large.slice<1>(2, COLON)(77) + large.data()[(Index{1} << 31) + 77];
        seen() += seen.get();
      });
  return seen.hostRead();
}

TEST(Array, IndexesPastTwoToThe31InAKernel) {
  EXPECT_EQ(far_element(), 6 * 42);
  pool_trim();
}

TEST(StackArray, HasValueSemanticsAndTheSameQueries) {
  auto c = counting(SArray<int, 2, 3>{});
  const auto copy = c;
  c = 8;
  EXPECT_EQ(copy(1, 0), 3);
  EXPECT_EQ(c(1, 0), 8);
  EXPECT_EQ(c.extent<1>(), 3U);
  const auto f = counting(SArray_F<int, Bnds{-1, 0}, Bnds{2, 4}>{});
  EXPECT_EQ(f(0, 3), 3);
  EXPECT_THAT(f.unpack_global_index(3), ElementsAre(0, 3));
  EXPECT_EQ(text(f), "(-1:0, 2:4) 0 1 2 3 4 5\n");
  EXPECT_EQ((SArray_F<int, Bnds{1, 0}>::size()), 0U);
}

std::vector<double> two_large_captures() {
  const Array<double*> seen("seen", 2);
  SArray<double, 3000> table;
  for (int kernel = 0; kernel < 2; ++kernel) {
    table = kernel + 1;
    parallel_for(
        1, KOKKOS_LAMBDA(int) {
          for (const double value : table) seen(kernel) += value;
        });
  }
  return to_vector(seen);
}

TEST(StackArray, TwoKernelsInARowKeepTheirOwnLargeCaptures) {
  EXPECT_THAT(two_large_captures(), ElementsAre(3000, 6000));
}

}  // namespace squall::test
