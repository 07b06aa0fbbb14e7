#include <squall/array/transfer.hpp>
#include <squall/comm/halo.hpp>

#include <support/testing.hpp>

#include <list>
#include <numeric>
#include <random>

namespace squall::test {
namespace {

/// An exchange between neighbours on a ring, each of whose values says where it has come from.
class Ring {
public:
  Ring(const Communicator& comm, int number, Index half)
      : comm_(comm),
        number_(number),
        half_(half),
        outgoing_(to_device("outgoing", values_of(comm.rank(), 0, comm.rank(), 1))),
        incoming_("incoming", 2 * half),
        exchange_(comm, comm.halo_path(), outgoing_,
                  {{neighbour(-1), 0, {0, half}}, {neighbour(1), 1, {half, half}}}, incoming_,
                  {{neighbour(-1), 1, {0, half}}, {neighbour(1), 0, {half, half}}}) {}

  HaloExchange* operator->() { return &exchange_; }
  bool is_right() const {
    return to_vector(incoming_) == values_of(neighbour(-1), 1, neighbour(1), 0);
  }

private:
  int neighbour(int side) const { return (comm_.rank() + side + comm_.size()) % comm_.size(); }

  std::vector<double> values_of(int first_rank, int first_side, int last_rank,
                                int last_side) const {
    std::vector<double> values(2 * half_);
    const auto middle = values.begin() + half_;
    std::iota(values.begin(), middle, 1e7 * (100 * number_ + 2 * first_rank + first_side));
    std::iota(middle, values.end(), 1e7 * (100 * number_ + 2 * last_rank + last_side));
    return values;
  }

  Communicator comm_;
  int number_;
  Index half_;
  Array<double*> outgoing_;
  Array<double*> incoming_;
  HaloExchange exchange_;
};

class Transport : public testing::Test {
protected:
  /// A GPU build has the real library, which needs a GPU for each rank.
  static std::optional<Communicator> through_nccl() try {
    return world().with_halo_path(HaloPath::nccl);
  } catch (const Error&) {
    if (std::getenv("SQUALL_NCCL_LIBRARY") != nullptr && !ExecTraits<>::is_gpu) throw;
    return std::nullopt;
  }
};

TEST_F(Transport, StagedMessagesOfAnySizeArriveWhole) {
  constexpr int piece = 1 << 19;  // the doubles in the 4 MiB that are staged at a time
  for (const Index half : {1, (1 << 17) - 1, 1 << 17, (1 << 17) + 1, 300'001, piece - 1, piece,
                           piece + 1, 2 * piece + 7}) {
    Ring ring(world(), 1, half);
    for (int repeat = 0; repeat < 2; ++repeat) ring->run();
    EXPECT_TRUE(ring.is_right()) << half;
  }
}

TEST_F(Transport, NcclPairsMessagesThatAreStartedInOneOrderAndFinishedInAny) {
  const std::optional<Communicator> all = through_nccl();
  if (!all) GTEST_SKIP() << "NCCL cannot run here";
  std::mt19937 common(1);
  std::mt19937 own(world().rank());
  for (int trial = 0; trial < 20; ++trial) {
    const Communicator comm = trial % 2 == 0 ? *all : all->split(all->rank() % 2);
    std::list<Ring> rings;
    std::vector<Ring*> order(4);
    for (int n = 0; n < 4; ++n) order[n] = &rings.emplace_back(comm, n, 1 + common() % 3);
    std::ranges::shuffle(order, common);
    for (Ring* const ring : order) (*ring)->start();
    std::ranges::shuffle(order, own);
    for (Ring* const ring : order) (*ring)->finish();
    for (const Ring& ring : rings) EXPECT_TRUE(ring.is_right()) << trial;
  }
}

TEST_F(Transport, NcclRefusesAnotherOrderBeforeAnyKernelSeesItsData) {
  if (world().size() == 1) GTEST_SKIP() << "one rank has only one order";
  for (const Index other_size : {5, 9}) {
    const std::optional<Communicator> comm = through_nccl();
    if (!comm) GTEST_SKIP() << "NCCL cannot run here";
    Ring first(*comm, 0, 5);
    Ring second(*comm, 1, other_size);
    const int rank = comm->rank();
    (rank == 0 ? second : first)->start();
    (rank == 0 ? first : second)->start();
    const bool meets_rank_0 = rank <= 1 || rank == comm->size() - 1;
    for (Ring* const ring : {&first, &second}) {
      const std::string error = error_of([&] { (*ring)->finish(); });
      EXPECT_EQ(error.find("in different orders") != std::string::npos, meets_rank_0) << error;
      EXPECT_EQ(ring->is_right(), !meets_rank_0);
    }
  }
}

}  // namespace
}  // namespace squall::test
