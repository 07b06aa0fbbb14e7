#include <squall/array/transfer.hpp>
#include <squall/launch/launch.hpp>
#include <squall/timer/timer.hpp>

#include <support/testing.hpp>
#include <support/tool_log.hpp>

#include <thread>

namespace squall::test {

using testing::Contains;
using testing::Each;

TEST(DeviceSpace, ServesAPlainViewThatCopiesEveryWay) {
  const Kokkos::View<int*, DeviceSpace> pooled("pooled", 3);
  const Kokkos::View<int*, DeviceSpace> second("second", 3);
  const Kokkos::View<int*> native("native", 3);
  const Kokkos::View<int*, Kokkos::HostSpace> host("host", 3);
  Kokkos::deep_copy(host, 7);
  Kokkos::deep_copy(pooled, host);
  Kokkos::deep_copy(native, pooled);
  Kokkos::deep_copy(second, native);
  Kokkos::deep_copy(pooled, 0);
  Kokkos::deep_copy(pooled, second);
  EXPECT_EQ(Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), pooled)(2), 7);
  EXPECT_GE(pool_stats().live_blocks, 2U);
}

TEST(DeviceSpace, TellsKokkosToolsOfAllocationsAndTimers) {
  const ToolLog log;
  const ScopedTimer timer("a region");
  free_device(alloc_device(100, "raw"), "raw");
  EXPECT_THAT(ToolLog::allocations, Contains("raw"));
  EXPECT_THAT(ToolLog::releases, Contains("raw"));
  EXPECT_THAT(ToolLog::regions, ElementsAre("a region"));
}

TEST(DeviceSpace, ThreadsAllocateCopyAndFreeAtOnce) {
  const std::size_t before = pool_stats().live_blocks;
  std::vector<int> mistakes(4);
  std::vector<std::thread> threads;
  threads.reserve(mistakes.size());
  for (int t = 0; t < 4; ++t) {
    threads.emplace_back([t, &mistakes] {
      for (int round = 0; round < 100; ++round) {
        const std::vector<int> values(1 + (round * 37 + t) % 900, round * 4 + t);
        mistakes[t] += to_vector(to_device("shared pool", values)) == values ? 0 : 1;
      }
    });
  }
  for (std::thread& thread : threads) thread.join();
  EXPECT_THAT(mistakes, Each(0));
  EXPECT_EQ(pool_stats().live_blocks, before);
}

TEST(DeviceSpace, ManyFreesShareAFenceAndFewerStillOnceASecondInstanceIsDeclared) {
  const auto fences_in_frees = [] {
    constexpr std::size_t bytes = ExecTraits<>::is_gpu ? 8 << 20 : 16 << 10;
    const ToolLog log;
    for (int round = 0; round < 100; ++round) free_device(alloc_device(bytes, "block"), "block");
    Kokkos::fence("one");  // Tools hear of it once for each backend.
    return std::ranges::count(ToolLog::fences, "squall::pool::recycle") /
           std::ranges::count(ToolLog::fences, "one");
  };
  finalize();
  EXPECT_EQ(fences_in_frees(), 11);
  declare_second_instance();
  EXPECT_EQ(fences_in_frees(), 0);
  finalize();
}

/// Sets `*started`, and fills 64 values only some milliseconds later.
void write_slowly(const DefaultExec& exec, int* block, int* started) {
  Kokkos::parallel_for(
      Kokkos::RangePolicy<DefaultExec>(exec, 0, 64), KOKKOS_LAMBDA(int i) {
        Kokkos::atomic_store(started, 1);
        double x = i;
        for (int spin = 0; spin < (ExecTraits<>::is_gpu ? 3'000'000 : 200'000); ++spin)
          x = Kokkos::fma(x, 0.5, 1.0);
        block[i] = x > 0 ? -1 : -2;
      });
}

/// As a user's own code would, it shows the instance to Kokkos alone.
TEST(DeviceSpace, ABlockFreedWithAKernelPendingIsSafeOnAnotherInstance) {
#ifdef __SANITIZE_ADDRESS__
  GTEST_SKIP() << "the sanitizer forbids any use of a freed block";
#endif
  for (const std::size_t bytes : {64 * sizeof(int), std::size_t{80} << 20}) {
    finalize();
    const Kokkos::View<int, Kokkos::SharedHostPinnedSpace> started("started");
    auto* const block = static_cast<int*>(alloc_device(bytes, "old owner"));
    // On a CPU a launch returns only when its kernel has ended, so another thread has to make it.
    const DefaultExec other = second_instance();
    std::thread launcher([&] { write_slowly(other, block, started.data()); });
    while (Kokkos::atomic_load(started.data()) == 0) std::this_thread::yield();
    free_device(block, "old owner");

    auto* const again = static_cast<int*>(alloc_device(bytes, "new owner"));
    const Array<int*> fresh(again, 64);
    fresh = 0;
    launcher.join();
    Kokkos::fence();
    EXPECT_EQ(again == block, bytes > 1000);
    EXPECT_THAT(to_vector(fresh), Each(0));
    free_device(again, "new owner");
  }
}

void fill_with_sevens(const DefaultExec& exec, const Array<int*>& array) {
  parallel_for(exec, array.size(), KOKKOS_LAMBDA(int i) { array(i) = 7; });
}

TEST(DeviceSpace, TheZerosOfANewArrayComeBeforeItsFirstKernelOnAnotherInstance) {
  const Kokkos::View<int, Kokkos::SharedHostPinnedSpace> started("started");
  const Array<int*> busy("busy", 64);
  const DefaultExec other = second_instance();
  write_slowly(DefaultExec(), busy.data(), started.data());
  const Array<int*> fresh("fresh", 64);
  fill_with_sevens(other, fresh);
  Kokkos::fence();
  EXPECT_THAT(to_vector(fresh), Each(7));
}

TEST(Lifecycle, MayBeRepeatedAndTakesSettings) {
  timer_reset();
  finalize();
  finalize();
  EXPECT_FALSE(is_initialized());
  init(InitConfig().set_pool_enabled(true).set_pool_size_mb(3).set_pool_block_bytes(4096));
  init();
  {
    const Array<char*> one("one", 1);
    EXPECT_EQ(pool_stats().live_bytes, 4096U);
    EXPECT_EQ(pool_stats().reserved_bytes >> 20, 3U);
    finalize();  // The array stays valid until its scope ends.
    one = 5;
    EXPECT_THAT(to_vector(one), ElementsAre(5));
    finalize();
  }
  EXPECT_EQ(pool_stats().reserved_bytes, 0U);
}

TEST(Lifecycle, ReadsTheGatorVariables) {
  const auto kept_with = [](const char* name, const char* value) {
    finalize();
    setenv(name, value, 1);
    const std::string error = error_of([] { free_device(alloc_device(1, "x"), "x"); });
    unsetenv(name);
    const PoolStats stats = pool_stats();
    finalize();
    return std::pair(stats, error);
  };
  for (const char* yes : {"1", "yes", "true", "T"})
    EXPECT_EQ(kept_with("GATOR_DISABLE", yes).first.reserved_bytes, 0U);
  EXPECT_GT(kept_with("GATOR_DISABLE", "0").first.reserved_bytes, 0U);
  EXPECT_EQ(kept_with("GATOR_INITIAL_MB", "5").first.reserved_bytes >> 20, 5U);
  EXPECT_EQ(kept_with("GATOR_BLOCK_BYTES", "1024").first.high_water_bytes, 1024U);
  EXPECT_THAT(kept_with("GATOR_INITIAL_MB", "lots").second,
              HasSubstr("GATOR_INITIAL_MB is \"lots\""));
}

}  // namespace squall::test
