#include <squall/pool/detail/block_allocator.hpp>

#include <bit>

namespace squall {

BlockAllocator::BlockAllocator() { heads_.fill(none); }

/// Sizes below 32 have a class each; above, each power of two is cut into 16 classes.
int BlockAllocator::size_class(std::uint64_t size) {
  if (size < fine_classes) return static_cast<int>(size);
  const int shift = static_cast<int>(std::bit_width(size)) - 1 - fine_bits;
  return shift * fine_classes + static_cast<int>(size >> shift);
}

BlockAllocator::Id BlockAllocator::find(std::uint64_t size) const {
  const int own = size_class(size);
  if (heads_[own] != none && blocks_[heads_[own]].size >= size) return heads_[own];

  int coarse = (own + 1) / fine_classes;
  std::uint32_t fine = fine_maps_[coarse] & (~0U << (own + 1) % fine_classes);
  if (fine == 0) {
    const std::uint64_t larger = coarse_map_ & (~std::uint64_t{1} << coarse);
    if (larger == 0) return none;
    coarse = std::countr_zero(larger);
    fine = fine_maps_[coarse];
  }
  return heads_[coarse * fine_classes + std::countr_zero(fine)];
}

BlockAllocator::Id BlockAllocator::create(std::uint64_t start, std::uint64_t size, Id before,
                                          Id after) {
  if (spare_ids_.empty()) {
    spare_ids_.push_back(static_cast<Id>(blocks_.size()));
    blocks_.emplace_back();
  }
  const Id id = spare_ids_.back();
  spare_ids_.pop_back();
  blocks_[id] = {start, size, 0, before, after, none, none};
  if (before != none) blocks_[before].after = id;
  if (after != none) blocks_[after].before = id;
  link(id);
  return id;
}

void BlockAllocator::link(Id id) {
  Block& block = blocks_[id];
  const int list = size_class(block.size);
  block.free = 1;
  block.previous = none;
  block.next = heads_[list];
  if (block.next != none) blocks_[block.next].previous = id;
  heads_[list] = id;
  fine_maps_[list / fine_classes] |= 1U << list % fine_classes;
  coarse_map_ |= std::uint64_t{1} << list / fine_classes;
}

void BlockAllocator::unlink(Id id) {
  Block& block = blocks_[id];
  const int list = size_class(block.size);
  block.free = 0;
  if (block.next != none) blocks_[block.next].previous = block.previous;
  (block.previous != none ? blocks_[block.previous].next : heads_[list]) = block.next;
  if (heads_[list] != none) return;
  const int coarse = list / fine_classes;
  fine_maps_[coarse] &= ~(1U << list % fine_classes);
  if (fine_maps_[coarse] == 0) coarse_map_ &= ~(std::uint64_t{1} << coarse);
}

void BlockAllocator::absorb_next(Id id) {
  Block& block = blocks_[id];
  const Id next = block.after;
  block.size += blocks_[next].size;
  block.after = blocks_[next].after;
  if (block.after != none) blocks_[block.after].before = id;
  spare_ids_.push_back(next);
}

BlockAllocator::Id BlockAllocator::add_region(std::uint64_t start, std::uint64_t size) {
  return create(start, size, none, none);
}

bool BlockAllocator::remove_region(Id first, std::uint64_t size) {
  if (!blocks_[first].free || blocks_[first].size != size) return false;
  unlink(first);
  spare_ids_.push_back(first);
  return true;
}

std::optional<BlockAllocator::Id> BlockAllocator::allocate(std::uint64_t size) {
  const Id id = find(size);
  if (id == none) return std::nullopt;
  unlink(id);
  if (const std::uint64_t rest = blocks_[id].size - size; rest > 0) {
    blocks_[id].size = size;
    create(blocks_[id].start + size, rest, id, blocks_[id].after);
  }
  return id;
}

void BlockAllocator::release(Id id) {
  if (const Id after = blocks_[id].after; after != none && blocks_[after].free) {
    unlink(after);
    absorb_next(id);
  }
  if (const Id before = blocks_[id].before; before != none && blocks_[before].free) {
    unlink(before);
    absorb_next(before);
    id = before;
  }
  link(id);
}

}  // namespace squall
