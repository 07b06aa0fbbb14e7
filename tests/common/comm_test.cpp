#include <squall/app/context.hpp>
#include <squall/comm/decomposition.hpp>
#include <squall/comm/detail/duplicate.hpp>
#include <squall/comm/detail/held_messages.hpp>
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
              comm.all_succeed([&] { require(comm.rank() != comm.size() - 1, "the last rank"); });
            }),
            "the last rank");
}

TEST(Communicator, HeldMessagesArePostedOnceBeforeAnyWaitOnAnyCommunicator) {
  std::string posted;
  detail::HeldMessages a([&] { posted += 'a'; });
  detail::HeldMessages b([&] { posted += 'b'; });
  detail::HeldMessages([&] { posted += 'c'; }).hold();
  b.hold();
  a.hold();
  EXPECT_EQ(posted, "");
  alone().barrier();
  world().barrier();
  EXPECT_EQ(posted, "ba");
}

TEST(Communicator, NoTwoMessagesToOneRankEverHoldOneTag) {
  using Direction = detail::Duplicate::Direction;
  const Communicator comm = world().split(0);
  std::mt19937 random(33);
  std::multimap<int, int> held;
  for (int step = 0; step < 3000; ++step) {
    const auto rank = static_cast<int>(random() % 3);
    if (const auto one = held.find(rank); one != held.end() && random() % 3 == 0) {
      comm.duplicate().give_back_tag(Direction::send, rank, one->second);
      held.erase(one);
    }
    const auto wanted = static_cast<int>(random() % 2 + 8191 * (random() % 3));
    const std::pair<const int, int> taken{rank,
                                          comm.duplicate().take_tag(Direction::send, rank, wanted)};
    ASSERT_EQ(std::ranges::count(held, taken), 0);
    held.insert(taken);
  }
  EXPECT_THAT(error_of([&] { comm.duplicate().take_tag(Direction::send, 0, -1); }),
              HasSubstr("tag -1"));
}

TEST(Communicator, OneWithoutMpiHasTheCollectivesOfALoneRank) {
  const Communicator comm = Communicator::without_mpi().split(3).node();
  std::vector<std::int64_t> counts{2};
  comm.barrier();
  EXPECT_EQ(comm.sum(4) + comm.all_reduce(3) + comm.broadcast(2), 9);
  EXPECT_THAT(comm.all_gather(5), ElementsAre(5));
  EXPECT_THAT(comm.all_to_all(std::vector{6, 7}, counts), ElementsAre(6, 7));
  EXPECT_THROW(comm.get(), Unavailable);
}

TEST(Communicator, AllToAllKeepsTheOrderOfRanks) {
  const Communicator comm = world();
  std::vector<int> values;
  std::vector<int> expected;
  std::vector<std::int64_t> counts;
  for (int other = 0; other < comm.size(); ++other) {
    values.insert(values.end(), other, comm.rank());
    expected.insert(expected.end(), comm.rank(), other);
    counts.push_back(other);
  }
  EXPECT_EQ(comm.all_to_all(values, counts), expected);
}

struct Visitor {
  std::string name;
  std::vector<std::vector<int>> rooms;
  double height = 0;

  static auto members(auto& self) { return std::tie(self.name, self.rooms, self.height); }
  bool operator==(const Visitor&) const = default;
};

TEST(Communicator, GathersRecordsOfAnySize) {
  const Communicator comm = world();
  const auto visitor = [](int rank) {
    return Visitor{std::string(rank, '\0') + (rank == 1 ? "\n" : ""),
                   std::vector(rank, std::vector(2 * rank, rank)), 0.1 * rank};
  };
  std::vector<Visitor> everyone(comm.size());
  for (int rank = 0; rank < comm.size(); ++rank) everyone[rank] = visitor(rank);
  EXPECT_EQ(comm.all_gather(visitor(comm.rank())), everyone);
  EXPECT_EQ(comm.gather(visitor(comm.rank())), comm.is_root() ? everyone : std::vector<Visitor>{});
  EXPECT_EQ(comm.gather(""), std::vector<std::string>(comm.is_root() ? comm.size() : 0));
}

TEST(Communicator, BroadcastsARecordAndCountsTheWaitsOfItsParts) {
  using Record = std::vector<std::pair<std::string, std::variant<bool, double, std::string>>>;
  const Record record{{"a", true}, {"b", 0.5}, {"", std::string("c")}};
  const Communicator comm = world();
  const Communicator part = comm.split(0);
  const std::uint64_t before = comm.waits();
  const int last = comm.size() - 1;
  EXPECT_EQ(part.broadcast(comm.rank() == last ? record : Record(1), last), record);
  EXPECT_EQ(comm.waits(), before + 2);
  const Communicator::Waiting waiting(part);
  EXPECT_EQ(comm.waits() % 2, 1U);
}

TEST(Communicator, AContextStopsAllRanksIfOneIsAsked) {
  Context context(world());
  EXPECT_FALSE(context.should_stop());
  context.stop_requested = [] { return world().rank() == world().size() - 1; };
  EXPECT_TRUE(context.should_stop());
}

void expect_neighbours(const AxisSplit& axis, Boundary boundary, int rank,
                       const std::function<AxisSplit(int)>& axis_of) {
  const bool closed = boundary == Boundary::closed;
  ASSERT_EQ(axis.before == AxisSplit::no_rank, closed && axis.own.first == 0);
  ASSERT_EQ(axis.after == AxisSplit::no_rank, closed && axis.own.end() == axis.total);
  if (axis.after == AxisSplit::no_rank) return;
  ASSERT_EQ(axis_of(axis.after).before, rank);
  ASSERT_EQ(axis_of(axis.after).own.first, axis.own.end() % axis.total);
}

TEST(Decomposition, TilesTheGridWithMutualNeighbours) {
  struct Block {
    AxisSplit z;
    AxisSplit x;
  };
  std::mt19937 random(5);
  for (int trial = 0; trial < 200; ++trial) {
    const auto ranks = static_cast<int>(1 + random() % 24);
    const GridAxis x{static_cast<std::int64_t>(2 * ranks + random() % 30), Boundary(trial % 2), 2};
    const GridAxis z{static_cast<std::int64_t>(2 + random() % 60), Boundary(trial / 2 % 2), 2};
    const auto block = [&](int rank) {
      const std::vector<AxisSplit> splits = decompose({z, x}, ranks, rank);
      return Block{splits[0], splits[1]};
    };
    std::vector<int> owners(x.cells * z.cells);
    for (int rank = 0; rank < ranks; ++rank) {
      const Block d = block(rank);
      ASSERT_GE(std::min(d.x.own.size, d.z.own.size), 2);
      for (auto k = d.z.own.first; k < d.z.own.end(); ++k) {
        for (auto i = d.x.own.first; i < d.x.own.end(); ++i) ++owners.at(k * x.cells + i);
      }
      expect_neighbours(d.x, x.boundary, rank, [&](int other) { return block(other).x; });
      expect_neighbours(d.z, z.boundary, rank, [&](int other) { return block(other).z; });
    }
    ASSERT_THAT(owners, testing::Each(1));
  }
  EXPECT_THAT(
      error_of([] { decompose({{10, Boundary::closed, 6}, {20, Boundary::periodic, 6}}, 7, 0); }),
      HasSubstr("too small for 7 ranks"));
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
  EXPECT_FALSE(is_direct("cuda", "Open MPI v5.0.10", true));
  EXPECT_FALSE(is_direct("hip", "Open MPI v6.0.0", true, {{"OMPI_MCA_pml", "ucx"}}));
  EXPECT_TRUE(is_direct("cuda", "Open MPI v5.0.10", true, {{"OMPI_MCA_pml", "ob1"}}));
  EXPECT_TRUE(is_direct("cuda", "MPICH Version: 5.0.2", true));
  EXPECT_FALSE(is_direct("cuda", "Open MPI v5.0.10", false));
  EXPECT_FALSE(is_direct("cuda", "Open MPI v4.1.6", true));
  EXPECT_TRUE(is_direct("cuda", "Open MPI v4.1.6", true, {{"OMPI_MCA_pml", "ob1"}}));
  EXPECT_FALSE(is_direct("hip", "MPI VERSION : CRAY MPICH version 9", {}));
  EXPECT_TRUE(is_direct("hip", "MPI VERSION : CRAY MPICH version 9", {},
                        {{"MPICH_GPU_SUPPORT_ENABLED", "1"}}));
  EXPECT_TRUE(is_direct("cuda", "MVAPICH2 Version", {}, {{"MV2_USE_CUDA", "1"}}));
  EXPECT_FALSE(is_direct("cuda", "Intel(R) MPI Library", {}, {{"I_MPI_OFFLOAD", "1"}}));
}

TEST(GpuAware, OnOverridesADoubtButNotACertainCrash) {
  constexpr GpuAwareMode on = GpuAwareMode::on;
  EXPECT_TRUE(is_direct("cuda", "unknown", {}, {}, on));
  EXPECT_TRUE(is_direct("cuda", "Open MPI v5", true, {}, on));
  EXPECT_TRUE(is_direct("cuda", "MVAPICH Version", {}, {}, on));
  EXPECT_TRUE(is_direct("hip", "CRAY MPICH", {}, {{"MPICH_GPU_SUPPORT_ENABLED", "1"}}, on));
  EXPECT_THAT(error_of([] { is_direct("cuda", "Open MPI v5", false, {}, on); }),
              HasSubstr("would crash"));
  EXPECT_THAT(error_of([] { is_direct("hip", "CRAY MPICH", {}, {}, on); }),
              HasSubstr("would crash: MPICH_GPU_SUPPORT_ENABLED is not set to 1"));
  EXPECT_THAT(error_of([] { is_direct("sycl", "Intel(R) MPI", {}, {}, on); }),
              HasSubstr("would crash: I_MPI_OFFLOAD"));
  EXPECT_THAT(error_of([] { is_direct("cuda", "MVAPICH", {}, {{"MVP_ENABLE_GPU", "0"}}, on); }),
              HasSubstr("would crash: MVP_ENABLE_GPU"));
}

TEST(GpuAware, OneRankThatStagesDecidesForAll) {
  const Communicator comm = world();
  const HaloChoice choice = choose_halo_path(
      comm, comm.rank() == comm.size() - 1 ? GpuAwareMode::off : GpuAwareMode::automatic);
  EXPECT_EQ(choice.path, HaloPath::staged);
}

}  // namespace
}  // namespace squall::test
