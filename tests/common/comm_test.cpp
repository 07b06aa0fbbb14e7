#include <squall/comm/decomposition.hpp>
#include <squall/comm/gpu_aware.hpp>
#include <squall/io/slab.hpp>

#include <support/testing.hpp>

#include <map>
#include <random>

namespace squall::test {
namespace {

TEST(Communicator, AFailureOnOneRankReachesAll) {
  const Communicator comm = world();
  EXPECT_EQ(error_of([&] {
              comm.together([&] { require(comm.rank() != comm.size() - 1, "the last rank"); });
            }),
            "the last rank");
}

TEST(Communicator, DeliversToEachRankInOrder) {
  const Communicator comm = world();
  std::vector<int> values;
  std::vector<int> expected;
  std::vector<std::int64_t> counts;
  for (int other = 0; other < comm.size(); ++other) {
    values.insert(values.end(), other, comm.rank());
    expected.insert(expected.end(), comm.rank(), other);
    counts.push_back(other);
  }
  EXPECT_EQ(comm.deliver(values, counts), expected);
}

TEST(Decomposition, TilesTheGridWithMutualNeighbours) {
  std::mt19937 random(5);
  for (int trial = 0; trial < 200; ++trial) {
    const auto ranks = static_cast<int>(1 + random() % 24);
    const auto nx = static_cast<std::int64_t>(2 * ranks + random() % 30);
    const auto nz = static_cast<std::int64_t>(2 + random() % 60);
    std::vector<int> owners(nx * nz);
    for (int rank = 0; rank < ranks; ++rank) {
      const Decomposition d = decompose(nx, nz, ranks, rank, 2);
      for (auto k = d.z.own.first; k < d.z.own.end(); ++k) {
        for (auto i = d.x.own.first; i < d.x.own.end(); ++i) ++owners.at(k * nx + i);
      }
      const Decomposition right = decompose(nx, nz, ranks, d.x.after, 2);
      ASSERT_EQ(right.x.before, rank);
      ASSERT_EQ(right.x.own.first, d.x.own.end() % nx);
      ASSERT_EQ(
          d.z.after == AxisSplit::no_rank ? nz : decompose(nx, nz, ranks, d.z.after, 2).z.own.first,
          d.z.own.end());
    }
    ASSERT_THAT(owners, testing::Each(1));
  }
  EXPECT_THAT(error_of([] { decompose(20, 10, 7, 0, 6); }), HasSubstr("too small for 7 ranks"));
}

TEST(Slab, PiecesCoverARunInOrder) {
  std::mt19937 random(6);
  for (int trial = 0; trial < 500; ++trial) {
    const auto draw = [&](std::int64_t below) {
      return static_cast<std::int64_t>(random() % below);
    };
    const Slab whole{{3, 0, 5}, {1 + draw(4), 1 + draw(4), 1 + draw(4)}};
    const std::int64_t first = draw(whole.size());
    const Interval run{first, draw(whole.size() - first + 1)};
    const std::int64_t most = 1 + draw(30);
    std::int64_t next = first;
    for (const Slab& piece : cut_slab(whole, run, most)) {
      ASSERT_LE(piece.size(), most);
      for (std::int64_t n = 0; n < piece.size(); ++n) {
        const std::int64_t a = piece.start[0] - 3 + n / piece.count[2] / piece.count[1];
        const std::int64_t b = piece.start[1] + n / piece.count[2] % piece.count[1];
        const std::int64_t c = piece.start[2] - 5 + n % piece.count[2];
        ASSERT_TRUE(b < whole.count[1] && c < whole.count[2]);
        ASSERT_EQ((a * whole.count[1] + b) * whole.count[2] + c, next++);
      }
    }
    ASSERT_EQ(next, run.end());
  }
}

bool is_direct(const std::string& backend, const std::string& library, std::optional<bool> query,
               std::map<std::string, std::string> variables = {},
               GpuAwareMode mode = GpuAwareMode::automatic) {
  return judge_mpi({backend, library, query, [&](const char* name) { return variables[name]; }},
                   mode)
             .path == HaloPath::direct;
}

TEST(GpuAware, StagesUnlessTheLibraryIsKnownToTakeDeviceBuffers) {
  EXPECT_TRUE(is_direct("openmp", "any", {}));
  EXPECT_TRUE(is_direct("cuda", "Open MPI v5.0.10", true));
  EXPECT_FALSE(is_direct("cuda", "Open MPI v5.0.10", false));
  EXPECT_FALSE(is_direct("cuda", "Open MPI v4.1.6", true));
  EXPECT_TRUE(is_direct("cuda", "Open MPI v4.1.6", true, {{"OMPI_MCA_pml", "ob1"}}));
  EXPECT_FALSE(is_direct("hip", "MPI VERSION : CRAY MPICH version 9", {}));
  EXPECT_TRUE(is_direct("hip", "MPI VERSION : CRAY MPICH version 9", {},
                        {{"MPICH_GPU_SUPPORT_ENABLED", "1"}}));
  EXPECT_TRUE(is_direct("cuda", "MVAPICH2 Version", {}, {{"MV2_USE_CUDA", "1"}}));
  EXPECT_FALSE(is_direct("cuda", "Intel(R) MPI Library", {}, {{"I_MPI_OFFLOAD", "1"}}));
  EXPECT_TRUE(is_direct("cuda", "unknown", {}, {}, GpuAwareMode::on));
  EXPECT_THAT(error_of([] { is_direct("cuda", "Open MPI v5", false, {}, GpuAwareMode::on); }),
              HasSubstr("would crash"));
}

TEST(GpuAware, OneRankThatStagesDecidesForAll) {
  const Communicator comm = world();
  const HaloChoice choice = choose_halo_path(
      comm, comm.rank() == comm.size() - 1 ? GpuAwareMode::off : GpuAwareMode::automatic);
  EXPECT_EQ(choice.path, HaloPath::staged);
}

}  // namespace
}  // namespace squall::test
