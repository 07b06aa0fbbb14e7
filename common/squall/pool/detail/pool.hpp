#pragma once

#include <squall/pool/detail/block_allocator.hpp>

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace squall {

struct PoolStats {
  std::size_t live_blocks = 0;
  std::size_t live_bytes = 0;        ///< in use, each block rounded up to the block size
  std::size_t high_water_bytes = 0;  ///< the most that live_bytes has been
  std::size_t reserved_bytes = 0;    ///< taken from the system
};

/// A growing memory pool that never touches the memory it manages. Not thread-safe.
///
/// Kernels on any instance may still be using a block that is freed. So freed blocks are retired,
/// and serve again only after one wait for the whole device.
///
/// A small block is then parked, and serves the next request of its size. Merging it with
/// its neighbours would touch several records that are rarely in the cache, so that is put off
/// until the pool would otherwise have to grow.
class Pool {
public:
  struct Settings {
    bool enabled = true;  ///< if not, every request goes to the system
    std::size_t initial_bytes = std::size_t{16} << 20;
    std::size_t block_bytes = 256;  ///< a power of two: the alignment and the least size of a block
    std::size_t most_retired_bytes = 0;  ///< With more, the next request waits for the device.
  };

  /// Where memory comes from. `acquire` returns null when there is none.
  struct Upstream {
    std::function<void*(std::size_t)> acquire;
    std::function<void(void*, std::size_t)> release;
    std::function<void()> wait;  ///< returns when all work that has been queued is done
  };

  Pool(Settings settings, Upstream upstream);
  Pool(const Pool&) = delete;
  Pool& operator=(const Pool&) = delete;
  ~Pool();

  /// Throws an Error that names the label, the size and the largest live blocks if memory runs out.
  void* allocate(std::size_t bytes, std::string_view label);

  /// Returns the size that was asked for. Throws if `pointer` is not a live block.
  std::size_t release(void* pointer, std::string_view label);

  /// Gives back every region that has no live block.
  void trim();

  void set_most_retired_bytes(std::size_t bytes) { settings_.most_retired_bytes = bytes; }

  const PoolStats& stats() const { return stats_; }

  /// The labels and sizes of the largest live blocks.
  std::string describe_live_blocks() const;

private:
  using Id = BlockAllocator::Id;

  struct Region {
    void* memory;
    std::size_t bytes;
    Id first;
    std::uint64_t units;
  };

  /// An entry of the open-addressed table of live and parked blocks. It holds all that freeing a
  /// small block needs.
  struct Slot {
    static constexpr std::uint32_t parked = 0;  // or retired
    static constexpr std::uint32_t large = ~std::uint32_t{0};

    std::uint64_t start = 0;  // 0 marks an empty slot
    Id id = 0;
    std::uint32_t bytes = parked;  // what a small block was asked for, or one of the two marks
  };

  struct Owner {
    std::string label;
    std::size_t bytes = 0;
  };

  struct Retired {
    std::uint64_t start;
    std::uint64_t units;
  };

  bool add_region(std::size_t bytes);
  void grow(std::size_t bytes);
  std::uint64_t units_for(std::size_t bytes) const;
  Slot* take_block(std::size_t bytes);
  void recycle_retired();
  void merge_parked();
  std::size_t find(std::uint64_t start) const;
  Slot& remember(Slot slot);
  void forget(std::size_t index);

  Settings settings_;
  int block_shift_;
  Upstream upstream_;
  BlockAllocator blocks_;
  std::vector<Region> regions_;
  std::vector<Slot> slots_;
  std::size_t used_slots_ = 0;
  std::vector<std::vector<std::uint64_t>> parked_;  // the starts of parked blocks, by their units
  std::vector<Retired> retired_;
  std::size_t retired_bytes_ = 0;
  std::vector<Owner> owners_;  // by block id
  PoolStats stats_;
};

}  // namespace squall
