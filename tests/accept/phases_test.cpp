// The phases and the kernels, with faults that --inject does not offer.

#include <accept/fleets.hpp>
#include <accept/phases/soak_loads.hpp>
#include <accept/probes.hpp>

#include <squall/array/transfer.hpp>
#include <squall/math/digest.hpp>

#include <support/tool_log.hpp>

#include <bit>

namespace {

bool damage_reads = false;
bool damage_all_to_all = false;
bool damage_sums = false;
int ranks_of_last_open = 0;
MPI_Offset last_block_read = -1;

}  // namespace

// The linker sends the library's reads here. Some versions of PnetCDF read without MPI-IO.
using Read = int(int, int, const MPI_Offset*, const MPI_Offset*, void*, MPI_Offset, MPI_Datatype);
Read real_read asm("__real_ncmpi_get_vara_all");
Read damaged_read asm("__wrap_ncmpi_get_vara_all");

int damaged_read(int file, int variable, const MPI_Offset* start, const MPI_Offset* count,
                 void* values, MPI_Offset size, MPI_Datatype type) {
  const int status = real_read(file, variable, start, count, values, size, type);
  if (damage_reads) *static_cast<char*>(values) ^= 1;
  last_block_read = start[0];
  return status;
}

using Open = int(MPI_Comm, const char*, int, MPI_Info, int*);
Open real_open asm("__real_ncmpi_open");
Open watched_open asm("__wrap_ncmpi_open");

int watched_open(MPI_Comm comm, const char* path, int mode, MPI_Info hints, int* file) {
  MPI_Comm_size(comm, &ranks_of_last_open);
  return real_open(comm, path, mode, hints, file);
}

// Through MPI's profiling interface, these take the place of MPI's own calls.

int MPI_Alltoall(const void* outgoing, int count, MPI_Datatype type, void* incoming,
                 int incoming_count, MPI_Datatype incoming_type, MPI_Comm comm) {
  const int status =
      PMPI_Alltoall(outgoing, count, type, incoming, incoming_count, incoming_type, comm);
  if (damage_all_to_all) *static_cast<char*>(incoming) ^= 1;  // It has come from rank 0.
  return status;
}

int MPI_Allreduce(const void* terms, void* sums, int count, MPI_Datatype type, MPI_Op op,
                  MPI_Comm comm) {
  const int status = PMPI_Allreduce(terms, sums, count, type, op, comm);
  if (damage_sums && count > 1) *static_cast<char*>(sums) ^= 1;
  return status;
}

namespace squall::test {
namespace {

/// Calls `work` with what the phases of a run on these ranks share, and returns the findings.
Findings with_phase_context(const Communicator& comm,
                            const std::function<void(const PhaseContext&)>& work) {
  const accept::Config config;
  Findings findings;
  findings.devices = comm.all_gather(device_info());
  const Context context(comm);
  Watchdog watchdog(context, findings.devices, 1000, {});
  Monitor monitor({}, {});
  Reports reports(config, comm, {});
  work({context,
        make_plan("quick", false),
        1e-4,
        1e-4,
        0,
        false,
        {},
        {},
        watchdog,
        monitor,
        reports,
        findings});
  watchdog.dismiss();
  return findings;
}

/// Runs the phase that makes this check, and gives rank 0's verdict and who is blamed.
std::string result_of_phase(const std::string& check, const Communicator& comm = alone()) {
  const Findings findings = with_phase_context(comm, [&](const PhaseContext& context) {
    for (const Phase& phase : phases({})) {
      if (phase.check == check) phase.run(context);
    }
  });
  std::string result = name_of(findings.verdict());
  for (const Failure& failure : findings.failures) result += ' ' + who(failure.blame);
  EXPECT_THAT(findings.checks, testing::Contains(Field(&Check::name, check)));
  return comm.broadcast(result);
}

TEST(AcceptRanks, OneWrongBitInStorageIsTheFileSystemsFault) {
  EXPECT_EQ(result_of_phase("storage", world()), "pass");
  damage_reads = true;
  EXPECT_EQ(result_of_phase("storage", world()), "wrong ?");
  damage_reads = false;
}

TEST(AcceptRanks, EachRankReadsAnothersBlockWithoutAnAggregator) {
  EXPECT_EQ(result_of_phase("storage", world()), "pass");
  EXPECT_EQ(ranks_of_last_open, 1);
  EXPECT_EQ(last_block_read, (world().rank() + world().size() / 2) % world().size());
}

TEST(AcceptRanks, TheCollectivesAreVerified) {
  if (world().size() < 3) GTEST_SKIP() << "it needs three ranks";
  EXPECT_EQ(result_of_phase("collectives", world()), "pass");
  damage_all_to_all = !world().is_root();
  EXPECT_EQ(result_of_phase("collectives", world()), "wrong 0");
  damage_all_to_all = false;
  damage_sums = world().rank() == 2;
  EXPECT_EQ(result_of_phase("collectives", world()), "wrong 2");
  damage_sums = true;
  EXPECT_EQ(result_of_phase("collectives", world()), "wrong ?");
  damage_sums = false;
}

TEST(AcceptRanks, WordsGoToTheDeviceAndBack) {
  std::vector<std::uint64_t> words{1, 2, 3};
  with_words_in(Memory::device, words, [&](std::uint64_t* there) {
    EXPECT_NE(there, words.data());
    EXPECT_EQ(to_vector(Array<std::uint64_t*>(there, 3)), words);
    Kokkos::deep_copy(Array<std::uint64_t*>(there, 2), 7);
  });
  EXPECT_THAT(words, ElementsAre(7, 7, 3));
}

TEST(AcceptRanks, AnErrorOnOneRankNamesItAndEndsTheRunOnAll) {
  if (world().size() < 3) GTEST_SKIP() << "it needs three ranks";
  const Findings findings = with_phase_context(world(), [](const PhaseContext& context) {
    const auto task = [](const Context&) { require(world().rank() != 1, "the GPU is lost"); };
    EXPECT_EQ(error_of([&] { context.run_alone("work", task); }),
              "work has failed: the GPU is lost");
  });
  if (world().is_root()) {
    EXPECT_THAT(findings.suspects(Verdict::incomplete), ElementsAre(1));
  }
}

/// While it exists, one byte in the middle of an allocation is cleared after a kernel.
class StuckByte {
public:
  StuckByte(const char* allocation, const char* kernel, bool on_host) {
    namespace tools = Kokkos::Tools::Experimental;
    fault = {allocation, kernel, on_host, nullptr};
    tools::set_allocate_data_callback(
        [](Kokkos::Tools::SpaceHandle, const char* label, const void* block, std::uint64_t bytes) {
          if (label == fault.allocation)
            fault.byte = static_cast<char*>(const_cast<void*>(block)) + bytes / 2;
        });
    tools::set_end_parallel_for_callback(strike);
    tools::set_end_parallel_reduce_callback(strike);
  }

private:
  static void strike(std::uint64_t /*id*/) {
    if (ToolLog::kernels.back() != fault.kernel || fault.byte == nullptr) return;
    ToolLog::kernels.emplace_back("the fault");
    fault.on_host ? void(*fault.byte = 0) : Kokkos::deep_copy(Array<char*>(fault.byte, 1), '\0');
  }

  struct Place {
    std::string_view allocation;
    std::string_view kernel;
    bool on_host;
    char* byte;
  };
  static inline Place fault{};
  ToolLog log_;
};

TEST(Accept, TheMemoryChecksFindOneStuckByte) {
  EXPECT_EQ(result_of_phase("memory"), "pass");
  const auto wrong_on_host = [] {
    return test_memory(Memory::host, 1 << 20, 0, [] { return true; });
  };
  EXPECT_EQ(wrong_on_host(), 0);
  {
    const StuckByte stuck("squall::accept::memory", "squall::accept::fill", false);
    EXPECT_EQ(result_of_phase("memory"), "wrong 0");
  }
  const StuckByte stuck("squall::accept::host_memory", "squall::accept::fill", true);
  EXPECT_GT(wrong_on_host(), 0);
}

TEST(Accept, ACopyAlongEachRouteIsVerified) {
  for (const Route route :
       {Route::within_device, Route::within_host, Route::to_device, Route::to_host}) {
    EXPECT_EQ(make_copier(route, 1 << 20)(1).wrong_words, 0);
    const StuckByte stuck("squall::accept::copy::from", "squall::accept::copy::prepare",
                          route == Route::within_host || route == Route::to_device);
    EXPECT_EQ(make_copier(route, 1 << 20)(1).wrong_words, 1);
  }
}

/// The digest of a burn, by one value at a time on the host.
template <class T, class Bits> std::uint64_t plain_burn(std::uint32_t count, std::uint64_t seed) {
  std::vector<std::uint64_t> checksums(8);
  for (std::uint32_t n = 0; n < count; ++n) {
    T v = static_cast<T>(std::ldexp(scramble(scramble(seed) + n) >> 40, -24));
    for (int pass = 1; pass <= 8; ++pass) {
      for (int round = 0; round < 64; ++round) v = std::fma(-v, v, T(1.99));
      checksums[std::min(pass, 7)] += std::uint64_t{std::bit_cast<Bits>(v)} * (2 * n + 1);
    }
  }
  std::uint64_t digest = 0;
  for (const std::uint64_t checksum : checksums) digest = scramble(digest + checksum);
  return digest;
}

TEST(Accept, TheBurnGivesTheBitsOfAPlainLoopAndSeesOneBadByte) {
  const std::uint64_t right = plain_burn<double, std::uint64_t>(3072, 5);
  EXPECT_EQ(Burn::make<double>(3072)(5), right);
  EXPECT_EQ(Burn::make<float>(3072)(6), (plain_burn<float, std::uint32_t>(3072, 6)));
  const StuckByte stuck("squall::accept::burn::values", "squall::accept::burn::pass", false);
  EXPECT_NE(Burn::make<double>(3072)(5), right);
}

TEST(AcceptFleets, TheSoaksLoadsGiveTheKnownAnswersInEveryRepeat) {
  const Plan plan = make_plan("quick", false);
  for (const Workload& workload : workloads(plan)) {
    if (workload.make_load == nullptr) continue;
    const Load load = workload.make_load(plan, Context(alone()));
    const std::uint64_t digest = load.repeat(0);
    EXPECT_EQ(load.repeat(0), digest) << workload.name;
    EXPECT_EQ(load.repeat(1) != digest, load.uses_seed) << workload.name;
    // The repeats of the two solvers have fewer steps than their screening.
    EXPECT_EQ(digest == workload.digests.value_or(std::array<std::uint64_t, 3>{})[0],
              !std::string(workload.rate_name).ends_with("cell_steps_per_second"))
        << workload.name;
  }
}

}  // namespace
}  // namespace squall::test
