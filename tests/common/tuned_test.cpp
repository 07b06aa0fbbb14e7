// The tuned sparse format, against the order of additions that stored digests depend on.

#include <squall/launch/launch.hpp>
#include <squall/runtime/host_threads.hpp>
#include <squall/sparse/detail/tuned/chunk_teams.hpp>
#include <squall/sparse/detail/tuned/diagonal_kernels.hpp>
#include <squall/sparse/detail/tuned/pieces.hpp>
#include <squall/sparse/distributed_matrix.hpp>

#include <support/simulated_teams.hpp>
#include <support/testing.hpp>

#include <cmath>
#include <numeric>
#include <random>
#include <set>

namespace squall::test {
namespace {

/// Bands, runs of columns, scattered and empty rows, and rows at each length where the format
/// changes.
std::vector<sparse::Entry> mixed_entries(Index size, std::mt19937& random) {
  std::vector<sparse::Entry> entries;
  const auto add = [&](Index row, Index column) {
    entries.push_back({row, column % size, std::normal_distribution()(random)});
  };
  const auto below = [&](Index limit) { return static_cast<Index>(random() % limit); };
  Index row = 0;
  for (; row < 300; ++row) {
    for (const Index offset : {0, 1, 40}) {
      if (below(20) > 0) add(row, row + offset);
    }
  }
  for (const Index reach : {Index{300}, size}) {
    for (const Index run : {1, 5}) {
      for (const Index end = row + 800; row < end; ++row) {
        for (Index runs = below(7); runs > 0; --runs) {
          for (Index n = 0, first = below(reach); n < run; ++n) add(row, first + n);
        }
      }
    }
  }
  for (const Index length : {128, 129, 2, 256, 257, 0, 1024, 1025, 700, 2048, 5000}) {
    for (Index n = 0, stride = 1 + below(2) * (size / 5000 - 1); n < length; ++n)
      add(row, n * stride);
    ++row;
  }
  add(size - 1, 0);
  return entries;
}

std::vector<double> in_the_fixed_order(const sparse::Matrix& matrix, const std::vector<double>& x) {
  std::vector<double> y;
  for (Index row = 0; row < matrix.own.size; ++row) {
    const Index length = matrix.starts[row + 1] - matrix.starts[row];
    std::vector<double> pieces(length / 128 + 1);
    for (Index k = 0, n = matrix.starts[row]; k < length; ++k, ++n)
      pieces[k / 128] = std::fma(matrix.values[n], x[matrix.columns[n]], pieces[k / 128]);
    std::array<double, 32> chains{};
    for (std::size_t p = 0; p < pieces.size(); ++p) chains[p % 32] += pieces[p];
    y.push_back(std::accumulate(chains.begin(), chains.end(), 0.0));
  }
  return y;
}

struct MixedProblem {
  static constexpr Index size = 70'000;  // too wide for 16-bit columns
  sparse::Matrix matrix;
  std::vector<double> x;

  MixedProblem(int seed, const Communicator& comm) : x(size) {
    std::mt19937 random(seed);
    std::vector<sparse::Entry> entries = mixed_entries(size, random);
    if (!comm.is_root()) entries.clear();
    matrix = sparse::assemble({size, size}, entries, comm);
    for (double& value : x) value = std::normal_distribution()(random);
  }
};

TEST(Sparse, TunedAddsInTheFixedOrderOnAnySplit) {
  for (const int seed : {1, 2}) {
    const MixedProblem problem(seed, world());
    sparse::DistributedMatrix a(problem.matrix, "tuned", world(), HaloPath::staged);
    std::vector<double> own(&problem.x[a.columns().first], problem.x.data() + a.columns().end());
    own.resize(a.x_size(), NAN);
    for (int product = 0; product < 2; ++product) {  // The second finds the counters used.
      const Array<double*> y = to_device("y", std::vector<double>(a.rows().size, NAN));
      a.apply(to_device("x", own), y);
      EXPECT_EQ(to_vector(y), in_the_fixed_order(problem.matrix, problem.x)) << seed;
    }
  }
}

template <class Kernel> void run_teams(const Kernel& kernel, int teams) {
  if constexpr (ExecTraits<>::is_gpu) {
    Kokkos::TeamPolicy<> policy(teams, Kernel::team_size);
    policy.set_scratch_size(0, Kokkos::PerTeam(Kernel::scratch_bytes));
    Kokkos::parallel_for("teams", policy, kernel);
  } else {
    EXPECT_TRUE(SimulatedTeams(Kernel::team_size, Kernel::scratch_bytes).run(teams, kernel));
  }
}

/// A GPU uses diagonals and runs only in large matrices, so this builds them itself.
TEST(TunedForGpus, AddsInThatOrderWithEveryEncoding) {
  const MixedProblem problem(3, alone());
  const sparse::Ghosts ghosts = sparse::find_ghosts(problem.matrix, alone());
  const DefaultExec exec;
  const sparse::DeviceMatrix matrix = problem.matrix;
  const sparse::Source source{matrix, ghosts, exec};
  const sparse::DeviceRows rows(source);
  const sparse::Diagonals diagonals(source, rows.view(), 0);
  const sparse::Chunks chunks(source, rows.view(), diagonals.other_rows, true);
  std::set<std::pair<bool, bool>> encodings;
  for (const sparse::Chunk& chunk : to_vector(chunks.chunks.items))
    encodings.insert({bool{chunk.is_narrow}, bool{chunk.has_runs}});
  EXPECT_EQ(encodings.size(), 4U);
  EXPECT_GT(diagonals.entries, 700);

  const Array<double*> x = to_device("x", problem.x);
  const Array<double*> y = to_device("y", std::vector<double>(MixedProblem::size, NAN));
  parallel_for(
      diagonals.slices.interior * sparse::slice_lanes,
      sparse::SliceLanes{{diagonals.slices.items.data(), diagonals.steps.data(),
                          diagonals.values.data(), MixedProblem::size, x.data(), y.data()}});
  const sparse::ChunkTeams kernel(chunks, 0, x.data(), y.data());
  const auto teams = static_cast<int>(chunks.chunks.interior);
  run_teams(kernel, teams);
  EXPECT_EQ(to_vector(y), in_the_fixed_order(problem.matrix, problem.x));
}

/// The ghosts of a rank that loops back are copies of its own entries.
TEST(TunedForGpus, SortedRowsAddInThatOrderAndTheirInteriorReadsNoGhost) {
  for (const bool loops_back : {false, true}) {
    const MixedProblem problem(4, alone());
    const Communicator comm = alone().with_loopback(loops_back);
    const sparse::Ghosts ghosts = sparse::find_ghosts(problem.matrix, comm);
    const DefaultExec exec;
    const sparse::DeviceMatrix matrix = problem.matrix;
    const sparse::Source source{matrix, ghosts, exec};
    const sparse::DeviceRows rows(source);
    const std::vector<Interval> offered{{0, 290}, {333, 3400}, {MixedProblem::size - 7, 7}};
    EXPECT_EQ(sparse::SortedRows(source, rows.view(), offered, {0, 0.95, 9}).entries, 0);
    EXPECT_EQ(sparse::SortedRows(source, rows.view(), offered, {0, 0, 0.7}).entries, 0);
    const sparse::SortedRows sorted(source, rows.view(), offered, {0, 0, 9});
    EXPECT_GT(sorted.narrow_entries, 0);
    EXPECT_TRUE(loops_back || sorted.narrow_entries < sorted.entries);

    std::vector<double> whole = with_ghosts(problem.x, ghosts, comm);
    std::vector<double> early = problem.x;
    early.resize(whole.size(), NAN);
    const Array<double*> y = to_device("y", std::vector<double>(MixedProblem::size, -1.0));
    for (const sparse::Part part : {sparse::Part::interior, sparse::Part::boundary}) {
      const Array<double*> x = to_device("x", part == sparse::Part::interior ? early : whole);
      const Interval some = sorted.bundles.of(part);
      EXPECT_EQ(some.size > 0, loops_back || part == sparse::Part::interior);
      parallel_for(some.size * sparse::bundle_lanes,
                   sparse::SortedLanes<6>(sorted, some.first, x.data(), y.data()));
      Kokkos::fence();
    }
    const std::vector<double> all = in_the_fixed_order(problem.matrix, problem.x);
    std::vector<double> expected(all.size(), -1);
    for (const Interval some : offered)
      std::copy_n(&all[some.first], some.size, &expected[some.first]);
    for (const Interval some : sorted.other_rows) std::fill_n(&expected[some.first], some.size, -1);
    EXPECT_EQ(sorted.other_rows.size(), 3U);
    EXPECT_EQ(to_vector(y), expected);
  }
}

TEST(TunedForGpus, PiecesOfLongRowsAddInThatOrder) {
  const MixedProblem problem(5, alone());
  const sparse::Ghosts ghosts = sparse::find_ghosts(problem.matrix, alone());
  const DefaultExec exec;
  const sparse::DeviceMatrix matrix = problem.matrix;
  const sparse::Source source{matrix, ghosts, exec};
  const sparse::DeviceRows rows(source);
  const std::vector<Interval> all{{0, MixedProblem::size}};
  EXPECT_FALSE(sparse::has_many_long_rows(matrix, all));
  EXPECT_TRUE(sparse::has_many_long_rows(matrix, {{3400, 200}}));
  const sparse::SortedRows sorted(source, rows.view(), all, {0, 0, 9});
  const sparse::SortedPieces pieces(source, rows.view(), all, true);
  EXPECT_EQ(pieces.giants, 1);
  EXPECT_EQ(sparse::entries_in(problem.matrix.starts, pieces.other_rows), sorted.entries);

  const Array<double*> x = to_device("x", problem.x);
  const Array<double*> y = to_device("y", std::vector<double>(MixedProblem::size, NAN));
  parallel_for(pieces.sorted.lanes.size() + sorted.lanes.size(),
               sparse::PiecesAndRows(pieces, {sorted, 0, x.data(), y.data()}));
  pieces.join(exec, y.data());
  EXPECT_EQ(to_vector(y), in_the_fixed_order(problem.matrix, problem.x));
}

TEST(Upload, ALargeVectorArrivesWhole) {
  std::vector<int> values(ExecTraits<>::is_gpu ? 9'000'001 : 1001);
  std::iota(values.begin(), values.end(), 1);
  EXPECT_TRUE(to_vector(readable_on_device(DefaultExec(), "values", values)) == values);
}

TEST(HostThreads, RunEachTaskOnceAndThrowTheFirstError) {
  std::vector<int> runs(100);
  const auto task = [&](Index n) {
    ++runs[n];
    require(n % 30 != 29, "task ", n);
  };
  EXPECT_EQ(error_of([&] { for_each_on_host(100, task); }), "task 29");
  EXPECT_THAT(runs, testing::Each(1));
}

}  // namespace
}  // namespace squall::test
