#include <squall/pool/detail/pool.hpp>

#include <support/testing.hpp>

#include <map>
#include <random>

namespace squall::test {
namespace {

/// Addresses that are never touched, so a test may manage terabytes.
struct FakeMemory {
  std::uintptr_t next = 0x10008;
  std::size_t capacity = ~std::size_t{0};
  std::map<std::uintptr_t, std::size_t> regions;
  std::map<std::uintptr_t, std::size_t> in_use;  // by kernels, since the last wait
  int waits = 0;

  Pool::Upstream upstream() {
    return {[this](std::size_t bytes) -> void* {
              if (bytes > capacity) return nullptr;
              capacity -= bytes;
              regions[next] = bytes;
              return reinterpret_cast<void*>(std::exchange(next, next + bytes));
            },
            [this](void* memory, std::size_t bytes) {
              capacity += bytes;
              EXPECT_EQ(regions.erase(reinterpret_cast<std::uintptr_t>(memory)), 1U);
              EXPECT_TRUE(in_use.empty());
            },
            [this] {
              in_use.clear();
              ++waits;
            }};
  }
};

TEST(Pool, AgreesWithAModelOfIntervals) {
  for (unsigned seed = 0; seed < 12; ++seed) {
    std::mt19937_64 random(seed);
    FakeMemory memory;
    const std::size_t block = std::size_t{64} << seed % 4;
    Pool pool({seed % 6 != 5, 1 << 16, block, seed % 3 * (std::size_t{1} << 20)},
              memory.upstream());
    std::map<std::uintptr_t, std::size_t> live;
    std::size_t bytes_live = 0;
    std::size_t high_water = 0;
    const auto rounded = [&](std::size_t bytes) { return (bytes + block - 1) / block * block; };
    const auto release = [&](auto entry) {
      memory.in_use.insert(*entry);
      EXPECT_EQ(pool.release(reinterpret_cast<void*>(entry->first), "x"), entry->second);
      bytes_live -= rounded(entry->second);
      live.erase(entry);
    };

    for (int step = 0; step < 4000; ++step) {
      if (!live.empty() && random() % 100 < 42) {
        release(std::next(live.begin(), static_cast<int>(random() % live.size())));
        continue;
      }
      const std::size_t bytes = 1 + random() % (std::size_t{1} << random() % 21);
      const auto start = reinterpret_cast<std::uintptr_t>(pool.allocate(bytes, "x"));
      ASSERT_EQ(start % block, 0U);
      for (const auto* const blocks : {&live, &memory.in_use}) {
        const auto after = blocks->lower_bound(start);
        ASSERT_TRUE(after == blocks->end() || start + bytes <= after->first);
        ASSERT_TRUE(after == blocks->begin() ||
                    std::prev(after)->first + std::prev(after)->second <= start);
      }
      const auto region = std::prev(memory.regions.upper_bound(start));
      ASSERT_LE(start + bytes, region->first + region->second);
      live[start] = bytes;
      high_water = std::max(high_water, bytes_live += rounded(bytes));
      ASSERT_EQ(pool.stats().live_bytes, bytes_live);
    }
    EXPECT_EQ(pool.stats().high_water_bytes, high_water);
    while (!live.empty())
      release(std::next(live.begin(), static_cast<int>(random() % live.size())));
    pool.trim();  // Only a region that has merged back into one block can go.
    EXPECT_TRUE(memory.regions.empty());
    EXPECT_EQ(pool.stats().reserved_bytes, 0U);
  }
}

TEST(Pool, ServesARequestLargerThanItselfAndReusesIt) {
  FakeMemory memory;
  Pool pool({true, 1 << 20, 256}, memory.upstream());
  const std::size_t huge = (std::size_t{3} << 40) + 12345;
  void* const first = pool.allocate(huge, "huge");
  pool.release(first, "huge");
  EXPECT_EQ(pool.allocate(huge, "huge"), first);
  EXPECT_EQ(memory.regions.size(), 1U);
}

TEST(Pool, MergesSmallFreeBlocksBeforeItGrows) {
  FakeMemory memory;
  Pool pool({true, 1 << 20, 256}, memory.upstream());
  std::vector<void*> small(1024);
  for (void*& block : small) block = pool.allocate(1000, "small");
  for (void* const block : small) pool.release(block, "small");
  EXPECT_EQ(pool.describe_live_blocks(), "none");
  EXPECT_EQ(pool.allocate(1 << 20, "whole"), small[0]);
  EXPECT_EQ(memory.regions.size(), 1U);
}

TEST(Pool, TakesLittleMoreThanLargeBlocksNeed) {
  Pool pool({}, {[next = std::uintptr_t{0}](std::size_t bytes) mutable {
                   return reinterpret_cast<void*>((next += 2 * bytes + (1 << 30)));
                 },
                 [](void*, std::size_t) {}, [] {}});
  for (int n = 0; n < 10; ++n) pool.allocate((128 << 20) + 256, "vector");
  EXPECT_LT(pool.stats().reserved_bytes, pool.stats().live_bytes + (1 << 20));
}

TEST(Pool, WaitsOnceForManyFreesAndBeforeItWouldRunOutOfMemory) {
  FakeMemory memory;
  memory.capacity = 9 << 20;
  Pool pool({true, 8 << 20, 256, 1 << 20}, memory.upstream());
  for (int round = 0; round < 1000; ++round) pool.release(pool.allocate(4096, "small"), "small");
  EXPECT_EQ(memory.waits, 3);
  pool.allocate(4096, "keeps the region");
  pool.set_most_retired_bytes(1 << 30);
  for (int round = 0; round < 10; ++round) pool.release(pool.allocate(5 << 20, "large"), "large");
  EXPECT_EQ(memory.regions.size(), 1U);
}

TEST(Pool, OutOfMemoryNamesTheRequestAndTheLargestBlocks) {
  FakeMemory memory;
  memory.capacity = 8 << 20;
  Pool pool({true, 1 << 20, 256}, memory.upstream());
  pool.allocate(1000, "small");
  pool.allocate(4 << 20, "hog");
  EXPECT_THAT(error_of([&] { pool.allocate(6 << 20, "victim"); }),
              AllOf(HasSubstr("\"victim\" (6 MiB)"), HasSubstr("\"hog\" (4 MiB), \"small\"")));
  EXPECT_THAT(error_of([&] { pool.allocate(~std::size_t{0}, "absurd"); }), HasSubstr("absurd"));
  EXPECT_NE(pool.allocate(2 << 20, "still works"), nullptr);
}

TEST(Pool, RefusesWhatItDidNotHandOut) {
  FakeMemory memory;
  Pool pool({}, memory.upstream());
  auto* const block = static_cast<char*>(pool.allocate(1000, "a"));
  EXPECT_THAT(error_of([&] { pool.release(block + 8, "inside"); }), HasSubstr("\"inside\""));
  pool.release(block, "a");
  EXPECT_THAT(error_of([&] { pool.release(block, "twice"); }), HasSubstr("not a live block"));
  EXPECT_EQ(pool.allocate(0, "empty"), nullptr);
}

}  // namespace
}  // namespace squall::test
