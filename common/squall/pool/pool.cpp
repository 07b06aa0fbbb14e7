#include <squall/pool/pool.hpp>

#include <squall/runtime/error.hpp>

#include <algorithm>
#include <bit>
#include <utility>

namespace squall {
namespace {

/// The pool doubles until a step would be larger than this.
constexpr std::size_t largest_step = std::size_t{256} << 20;
constexpr std::size_t largest_request = std::size_t{1} << 60;

std::uint32_t hash_of(std::uint64_t start) {
  return static_cast<std::uint32_t>(start * 0x9E3779B97F4A7C15U >> 32) | 1U << 31;
}

}  // namespace

Pool::Pool(Settings settings, Upstream upstream)
    : settings_(settings),
      block_shift_(std::countr_zero(settings.block_bytes)),
      upstream_(std::move(upstream)),
      slots_(1024) {
  require(std::has_single_bit(settings.block_bytes), "the pool's block size, ",
          settings.block_bytes, " bytes, is not a power of two");
}

Pool::~Pool() {
  for (const Region& region : regions_) upstream_.release(region.memory, region.bytes);
}

bool Pool::add_region(std::size_t bytes) {
  const std::uint64_t units = (bytes + settings_.block_bytes - 1) >> block_shift_;
  const std::size_t padded = (units + 1) << block_shift_;  // Room to align the start.
  void* const memory = upstream_.acquire(padded);
  if (memory == nullptr) return false;
  const auto start =
      (reinterpret_cast<std::uintptr_t>(memory) + settings_.block_bytes - 1) >> block_shift_;
  regions_.push_back({memory, padded, blocks_.add_region(start, units), units});
  stats_.reserved_bytes += padded;
  return true;
}

bool Pool::grow(std::size_t bytes) {
  if (!settings_.enabled) return add_region(bytes);
  const std::size_t step =
      std::max(settings_.initial_bytes, std::min(stats_.reserved_bytes, largest_step));
  // Idle regions could not serve this request. Small ones cost little and may serve the next.
  if (bytes > step) trim();
  if (add_region(std::max(bytes, step))) return true;
  trim();
  return add_region(bytes);
}

void Pool::trim() {
  std::erase_if(regions_, [&](const Region& region) {
    if (!blocks_.remove_region(region.first, region.units)) return false;
    upstream_.release(region.memory, region.bytes);
    stats_.reserved_bytes -= region.bytes;
    return true;
  });
}

void Pool::remember(Slot slot) {
  const std::size_t mask = slots_.size() - 1;
  std::size_t index = slot.hash & mask;
  while (slots_[index].hash != 0) index = (index + 1) & mask;
  slots_[index] = slot;
}

/// Empties a slot, and moves back each later entry whose search would have passed through it.
void Pool::forget(std::size_t index) {
  const std::size_t mask = slots_.size() - 1;
  for (std::size_t next = (index + 1) & mask; slots_[next].hash != 0; next = (next + 1) & mask) {
    if (((next - slots_[next].hash) & mask) < ((next - index) & mask)) continue;
    slots_[index] = slots_[next];
    index = next;
  }
  slots_[index] = {};
}

void* Pool::allocate(std::size_t bytes, std::string_view label) {
  if (bytes == 0) return nullptr;
  std::optional<Id> id;
  if (bytes <= largest_request) {
    const std::uint64_t units = (bytes + settings_.block_bytes - 1) >> block_shift_;
    id = blocks_.allocate(units);
    if (!id && grow(bytes)) id = blocks_.allocate(units);
  }
  if (!id) {
    fail("out of memory for \"", label, "\" (", bytes_text(static_cast<double>(bytes)),
         "); largest live blocks: ", describe_live_blocks());
  }

  if (++stats_.live_blocks * 2 > slots_.size()) {
    for (const Slot slot : std::exchange(slots_, std::vector<Slot>(slots_.size() * 2))) {
      if (slot.hash != 0) remember(slot);
    }
  }
  remember({hash_of(blocks_.start(*id)), *id, bytes});
  if (*id >= labels_.size()) labels_.resize(*id + 1);
  labels_[*id] = label;
  stats_.live_bytes += blocks_.size(*id) << block_shift_;
  stats_.high_water_bytes = std::max(stats_.high_water_bytes, stats_.live_bytes);
  return reinterpret_cast<void*>(blocks_.start(*id) << block_shift_);
}

std::size_t Pool::release(void* pointer, std::string_view label) {
  if (pointer == nullptr) return 0;
  const auto address = reinterpret_cast<std::uintptr_t>(pointer);
  const std::uint32_t hash = hash_of(address >> block_shift_);
  const std::size_t mask = slots_.size() - 1;
  std::size_t index = hash & mask;
  for (;; index = (index + 1) & mask) {
    const Slot slot = slots_[index];
    require(slot.hash != 0, "\"", label, "\" at ", pointer, " is not a live block of the pool");
    if (slot.hash == hash && blocks_.start(slot.id) << block_shift_ == address) break;
  }
  const Id id = slots_[index].id;
  const std::size_t bytes = slots_[index].bytes;
  --stats_.live_blocks;
  stats_.live_bytes -= blocks_.size(id) << block_shift_;
  forget(index);
  blocks_.release(id);
  if (!settings_.enabled) trim();
  return bytes;
}

std::string Pool::describe_live_blocks() const {
  std::vector<Id> live;
  for (const Slot slot : slots_) {
    if (slot.hash != 0) live.push_back(slot.id);
  }
  if (live.empty()) return "none";
  std::sort(live.begin(), live.end(),
            [&](Id a, Id b) { return blocks_.size(a) > blocks_.size(b); });
  const std::size_t shown = std::min<std::size_t>(live.size(), 5);
  std::string list;
  for (std::size_t i = 0; i < shown; ++i) {
    const auto bytes = static_cast<double>(blocks_.size(live[i]) << block_shift_);
    list += text(i > 0 ? ", \"" : "\"", labels_[live[i]], "\" (", bytes_text(bytes), ")");
  }
  return live.size() > shown ? text(list, " and ", live.size() - shown, " more") : list;
}

}  // namespace squall
