#include <squall/array/transfer.hpp>
#include <squall/launch/launch.hpp>

#include <support/testing.hpp>
#include <support/tool_log.hpp>

#include <mutex>
#include <random>
#include <set>
#include <thread>

namespace squall::test {

using Point = Kokkos::Array<Index, 8>;

struct RecordPoints {
  Array<Point*> points;
  Array<int*> count;

  template <class... I> KOKKOS_FUNCTION void operator()(I... indices) const {
    const int slot = Kokkos::atomic_fetch_add(&count(0), 1);
    if (slot < static_cast<int>(points.size())) points(slot) = {indices...};
  }
};

template <class Launcher, class B>
std::multiset<std::vector<Index>> visited(Launcher launch, const B& bounds, int rank) {
  const RecordPoints record{Array<Point*>("points", 7000), Array<int*>("count", 1)};
  launch(bounds, record);
  std::multiset<std::vector<Index>> points;
  const std::vector<Point> all = to_vector(record.points);
  for (int n = to_vector(record.count)[0]; n-- > 0;)
    points.emplace(all.at(n).data(), all.at(n).data() + rank);
  return points;
}

using Triple = std::array<Index, 3>;

void nested_loops(const std::vector<Triple>& loops, std::vector<Index>& at,
                  std::multiset<std::vector<Index>>& points) {
  if (at.size() == loops.size()) return void(points.insert(at));
  const auto [lower, upper, stride] = loops[at.size()];
  for (Index i = lower; stride > 0 ? i <= upper : i >= upper; i += stride) {
    at.push_back(i);
    nested_loops(loops, at, points);
    at.pop_back();
  }
}

/// Visits the points as parallel_for does on a GPU, but on any backend.
struct LaunchAsOnAGpu {
  template <class Nest, class Body> void operator()(const Nest& nest, const Body& body) const {
    if (nest.size() == 0) return;
    using Walker = detail::PointWalker<Index, Nest::rank, Body>;
    const detail::Striding<Walker, Index> striding{Walker(nest, body), nest.size(), 4};
    Kokkos::parallel_for(Kokkos::RangePolicy<Kokkos::IndexType<Index>>(0, striding.threads()),
                         striding);
  }
};

template <std::size_t... D> void compare_with_nested_loops(std::index_sequence<D...>) {
  constexpr int rank = sizeof...(D);
  std::mt19937 random(rank);
  for (int trial = 0; trial < 40; ++trial) {
    std::vector<Triple> loops;
    for (int d = 0; d < rank; ++d) {
      const Index lower =
          static_cast<Index>(random() % 11) - 5 + (trial % 5 == 4 ? Index{1} << 40 : 0);
      const Index stride = trial % 2 == 0 ? 1 : std::array{-3, -1, 1, 2, 5}[random() % 5];
      const Index span = static_cast<Index>(random() % ((rank < 4 ? 12 : 3) * std::abs(stride))) -
                         (random() % 30 == 0 ? 9 : 0);
      loops.push_back({lower, lower + (stride > 0 ? span : -span), stride});
    }
    std::vector<Index> at;
    std::multiset<std::vector<Index>> expected;
    nested_loops(loops, at, expected);
    const auto bounds = Bounds<rank>(LoopSpec(loops[D][0], loops[D][1], loops[D][2])...);
    ASSERT_EQ(visited(parallel_for, bounds, rank), expected) << rank << ", trial " << trial;
    ASSERT_EQ(visited(LaunchAsOnAGpu{}, bounds, rank), expected) << rank << ", trial " << trial;
  }
}

template <std::size_t... R> void compare_ranks(std::index_sequence<R...>) {
  (compare_with_nested_loops(std::make_index_sequence<R + 1>{}), ...);
}

TEST(Launch, VisitsThePointsOfNestedLoopsForRanksOneToEight) {
  compare_ranks(std::make_index_sequence<8>{});
}

TEST(Launch, CountsRunFromZeroOrFromOne) {
  using Row = std::vector<Index>;
  EXPECT_THAT(visited(parallel_for, std::size_t{2}, 1), ElementsAre(Row{0}, Row{1}));
  EXPECT_THAT(visited(parallel_for_F, 2, 1), ElementsAre(Row{1}, Row{2}));
  EXPECT_THAT(visited(parallel_for, SimpleBounds<2>(1, 2), 2), ElementsAre(Row{0, 0}, Row{0, 1}));
  EXPECT_THAT(visited(parallel_for_F, SimpleBounds_F<2>(1, 2), 2),
              ElementsAre(Row{1, 1}, Row{1, 2}));
  EXPECT_THAT(visited(parallel_for_F, Bounds_F<2>({-1, -1}, LoopSpec_F(1)), 2),
              ElementsAre(Row{-1, 1}));
  EXPECT_EQ(visited(parallel_for, Bounds<1>({0, 8, 2}), 1).size(), 5U);
  EXPECT_TRUE(visited(parallel_for, -4, 1).empty());
  EXPECT_THAT(error_of([] { LoopSpec(0, 8, 0); }), HasSubstr("stride 0"));
}

template <class U> void compare_with_division() {
  std::mt19937_64 random(7);
  const auto draw = [&] {
    return static_cast<U>(static_cast<U>(random()) >> (1 + random() % (8 * sizeof(U) - 1)));
  };
  for (int trial = 0; trial < 100000; ++trial) {
    const U divisor = std::max<U>(1, draw());
    const U any = draw();
    for (const U n :
         {any, any / divisor * divisor, divisor - 1, std::numeric_limits<U>::max() / 2}) {
      ASSERT_EQ(Divider<U>(divisor).quotient(n), n / divisor) << n << " / " << divisor;
    }
  }
}

TEST(Launch, TheDividerAgreesWithDivision) {
  compare_with_division<std::uint32_t>();
  compare_with_division<std::uint64_t>();
}

std::vector<Index> reductions() {
  std::vector<Index> results(4, -1);
  parallel_reduce(
      Bounds<2>(3, {-2, 10, 4}), KOKKOS_LAMBDA(int j, int i, Index& sum) { sum += Index{j} * i; },
      results[0]);
  parallel_reduce_F(
      DefaultExec(), "max", 9, KOKKOS_LAMBDA(int i, Index& most) { most = i > most ? i : most; },
      Kokkos::Max<Index, Kokkos::HostSpace>(results[1]));
  parallel_reduce(
      "empty", Bounds<2>(5, 0), KOKKOS_LAMBDA(int, int, Index& sum) { ++sum; }, results[2]);
  parallel_reduce(
      "large", Bounds<2>(3, detail::check_bounds ? 1 : 1 << 30),
      KOKKOS_LAMBDA(Index j, Index, Index & sum) { sum += j; }, results[3]);
  return results;
}

TEST(Launch, Reduces) {
  EXPECT_THAT(reductions(), ElementsAre(48, 9, 0, detail::check_bounds ? 3 : Index{3} << 30));
}

struct Nothing {
  KOKKOS_FUNCTION void operator()(Index /*i*/) const {}
};

TEST(Launch, LabelsAKernelWithItsCallSite) {
  const ToolLog log;
  const int line = __LINE__ + 1;
  parallel_for(1, Nothing{});
  parallel_for(DefaultExec(), YAKL_AUTO_LABEL(), 1, Nothing{}, Config<128>{});
  EXPECT_THAT(ToolLog::kernels,
              ElementsAre(text("launch_test.cpp:", line), text("launch_test.cpp:", line + 1)));
}

TEST(Launch, EveryThreadTakesPartWhenTheOuterExtentIsOne) {
  const Kokkos::DefaultHostExecutionSpace host;
  std::mutex mutex;
  std::set<std::thread::id> threads;
  parallel_for(host, Bounds<3>(1, 1, 1000), [&](Index, Index, Index) {
    const std::scoped_lock lock(mutex);
    threads.insert(std::this_thread::get_id());
  });
  host.fence();
  EXPECT_EQ(std::ssize(threads), host.concurrency());
}

TEST(Traits, TranslateResidentThreadsForEachBackend) {
  EXPECT_EQ(launch_minimum(Backend::cuda, 64, 512), 8U);
  EXPECT_EQ(launch_minimum(Backend::cuda, 256, 512), 2U);
  for (const unsigned team_size : {64, 128, 256})
    EXPECT_EQ(launch_minimum(Backend::hip, team_size, 512), 2U);
  EXPECT_EQ(launch_minimum(Backend::hip, 64, 64), 1U);
}

TEST(Traits, SuggestLanesAndTeamsForEachBackend) {
  EXPECT_EQ(suggested_vector_size(Backend::openmp, 100), 1);
  EXPECT_EQ(suggested_vector_size(Backend::cuda, 1), 2);
  EXPECT_EQ(suggested_vector_size(Backend::cuda, 7), 8);
  EXPECT_EQ(suggested_vector_size(Backend::cuda, 100), 32);
  EXPECT_EQ(suggested_vector_size(Backend::hip, 100), 64);
  EXPECT_EQ(suggested_vector_size(Backend::sycl, 100), 16);
  EXPECT_EQ(suggested_team_size(Backend::hip, 64), 4);
  EXPECT_NE(ExecTraits<>::backend, Backend::other);
  EXPECT_EQ(ExecTraits<>::team_size(ExecTraits<>::vector_size(27)),
            ExecTraits<>::is_gpu ? 256 / ExecTraits<>::vector_size(27) : 1);
}

}  // namespace squall::test
