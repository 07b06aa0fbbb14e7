// Faults in memory and storage, which --inject does not offer.

#include <accept/phases/phase.hpp>

#include <squall/array/array.hpp>

#include <support/testing.hpp>
#include <support/tool_log.hpp>

namespace {

bool damage_reads = false;

/// Flips a bit of a large read, which cannot be that of a file's header.
int after_read(int status, void* buffer, int count) {
  if (damage_reads && count >= 1 << 19) *static_cast<char*>(buffer) ^= 1;
  return status;
}

}  // namespace

// Through MPI's profiling interface, these take the place of the two calls that PnetCDF reads with.

int MPI_File_read_at(MPI_File file, MPI_Offset offset, void* buffer, int count, MPI_Datatype type,
                     MPI_Status* status) {
  return after_read(PMPI_File_read_at(file, offset, buffer, count, type, status), buffer, count);
}

int MPI_File_read_at_all(MPI_File file, MPI_Offset offset, void* buffer, int count,
                         MPI_Datatype type, MPI_Status* status) {
  return after_read(PMPI_File_read_at_all(file, offset, buffer, count, type, status), buffer,
                    count);
}

namespace squall::test {
namespace {

/// Runs the phase that makes this check, and gives the verdict.
Verdict verdict_of_phase(const std::string& check) {
  const accept::Config config;
  accept::Findings findings;
  findings.devices = {device_info()};
  accept::Watchdog watchdog(alone(), 1000, [](const std::vector<int>&, const std::string&) {});
  const accept::PhaseContext context{
      Context(alone()), HaloPath::staged, accept::make_plan("quick", false), 1e-4, 0, false, {},
      watchdog,         findings};
  for (const accept::Phase& phase : accept::phases(config)) {
    if (phase.check == check) phase.run(context);
  }
  EXPECT_THAT(findings.checks, ElementsAre(testing::Field(&Check::name, check)));
  return findings.result().verdict();
}

TEST(Accept, TheStorageCheckFindsOneWrongBit) {
  EXPECT_EQ(verdict_of_phase("storage"), Verdict::pass);
  damage_reads = true;
  EXPECT_EQ(verdict_of_phase("storage"), Verdict::wrong);
  damage_reads = false;
}

TEST(Accept, TheMemoryCheckFindsOneStuckByte) {
  namespace tools = Kokkos::Tools::Experimental;
  EXPECT_EQ(verdict_of_phase("memory"), Verdict::pass);
  const ToolLog log;
  static char* stuck = nullptr;
  tools::set_allocate_data_callback(
      [](Kokkos::Tools::SpaceHandle, const char* label, const void* block, std::uint64_t bytes) {
        if (label == std::string("squall::accept::memory"))
          stuck = static_cast<char*>(const_cast<void*>(block)) + bytes / 2;
      });
  tools::set_end_parallel_for_callback([](std::uint64_t) {
    if (ToolLog::kernels.back() != "squall::accept::fill") return;
    ToolLog::kernels.emplace_back("the fault");
    Kokkos::deep_copy(Array<char*>(stuck, 1), '\0');
  });
  EXPECT_EQ(verdict_of_phase("memory"), Verdict::wrong);
}

}  // namespace
}  // namespace squall::test
