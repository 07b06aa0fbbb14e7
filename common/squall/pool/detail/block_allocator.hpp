#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

namespace squall {

/// Hands out runs of units from regions in constant time, and merges free neighbours.
///
/// This is two-level segregated fit (Masmano et al., 2004): free blocks wait in lists by size
/// class, and two bitmaps find the first list whose blocks are all large enough. The records are
/// kept apart from the memory that they describe, which may be a GPU's. Not thread-safe.
class BlockAllocator {
public:
  using Id = std::uint32_t;

  BlockAllocator();

  /// Adds the free region [start, start + size), which never merges with another region.
  /// The id of a region's first block stays the same for as long as the region exists.
  Id add_region(std::uint64_t start, std::uint64_t size);

  /// Takes a region out if all `size` units of it are free, and says whether it did.
  bool remove_region(Id first, std::uint64_t size);

  /// A block of exactly `size` units, if a free run is found.
  std::optional<Id> allocate(std::uint64_t size);

  void release(Id id);

  std::uint64_t start(Id id) const { return blocks_[id].start; }
  std::uint64_t size(Id id) const { return blocks_[id].size; }

private:
  static constexpr Id none = ~Id{0};
  static constexpr int fine_bits = 4;
  static constexpr int fine_classes = 1 << fine_bits;

  struct alignas(32) Block {
    std::uint64_t start;
    std::uint64_t size : 63;
    std::uint64_t free : 1;
    Id before, after;   // neighbours in memory
    Id previous, next;  // neighbours in the list of its size class
  };

  static int size_class(std::uint64_t size);
  Id find(std::uint64_t size) const;
  Id create(std::uint64_t start, std::uint64_t size, Id before, Id after);
  void link(Id id);
  void unlink(Id id);
  void absorb_next(Id id);

  std::vector<Block> blocks_;
  std::vector<Id> spare_ids_;
  std::uint64_t coarse_map_ = 0;
  std::array<std::uint32_t, 64> fine_maps_{};
  std::array<Id, std::size_t{64} * fine_classes> heads_{};
};

}  // namespace squall
