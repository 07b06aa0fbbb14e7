#include <squall/pool/detail/pool.hpp>

#include <squall/runtime/error.hpp>

#include <algorithm>
#include <bit>
#include <utility>

namespace squall {
namespace {

/// The pool doubles until a step would be larger than this.
constexpr std::size_t largest_step = std::size_t{256} << 20;
constexpr std::size_t largest_request = std::size_t{1} << 60;
constexpr std::size_t largest_parked = std::size_t{64} << 10;
/// Their records should stay in a cache.
constexpr std::size_t most_retired_blocks = 1024;

std::size_t hash_of(std::uint64_t start) { return start * 0x9E3779B97F4A7C15U >> 32; }

}  // namespace

Pool::Pool(Settings settings, Upstream upstream)
    : settings_(settings),
      block_shift_(std::countr_zero(settings.block_bytes)),
      upstream_(std::move(upstream)),
      slots_(1024) {
  require(std::has_single_bit(settings.block_bytes), "the pool's block size, ",
          settings.block_bytes, " bytes, is not a power of two");
  if (settings.enabled) parked_.resize((largest_parked >> block_shift_) + 1);
}

Pool::~Pool() {
  if (!retired_.empty()) upstream_.wait();
  for (const Region& region : regions_) upstream_.release(region.memory, region.bytes);
}

std::uint64_t Pool::units_for(std::size_t bytes) const {
  return (bytes + settings_.block_bytes - 1) >> block_shift_;
}

bool Pool::add_region(std::size_t bytes) {
  const std::uint64_t units = units_for(bytes);
  const std::size_t padded = (units + 1) << block_shift_;  // Room to align the start.
  void* const memory = upstream_.acquire(padded);
  if (memory == nullptr) return false;
  const auto start =
      (reinterpret_cast<std::uintptr_t>(memory) + settings_.block_bytes - 1) >> block_shift_;
  regions_.push_back({memory, padded, blocks_.add_region(start, units), units});
  stats_.reserved_bytes += padded;
  return true;
}

void Pool::grow(std::size_t bytes) {
  const std::size_t step =
      settings_.enabled
          ? std::max(settings_.initial_bytes, std::min(stats_.reserved_bytes, largest_step))
          : 0;
  // A large request would often leave the rest of a step unused, so it gets a region of its size.
  const bool is_large = bytes > std::min(step, largest_step / 4);
  // Idle regions could not serve this request. Small ones cost little and may serve the next.
  if (is_large) trim();
  if (add_region(is_large ? bytes : step)) return;
  trim();
  add_region(bytes);
}

void Pool::recycle_retired() {
  if (retired_.empty()) return;
  upstream_.wait();
  for (const auto [start, units] : retired_)
    units < parked_.size() ? parked_[units].push_back(start) : forget(find(start));
  retired_.clear();
  retired_bytes_ = 0;
}

void Pool::trim() {
  recycle_retired();
  merge_parked();
  std::erase_if(regions_, [&](const Region& region) {
    if (!blocks_.remove_region(region.first, region.units)) return false;
    upstream_.release(region.memory, region.bytes);
    stats_.reserved_bytes -= region.bytes;
    return true;
  });
}

/// The slot that has this start, or else the empty one where it belongs.
std::size_t Pool::find(std::uint64_t start) const {
  const std::size_t mask = slots_.size() - 1;
  std::size_t index = hash_of(start) & mask;
  while (slots_[index].start != start && slots_[index].start != 0) index = (index + 1) & mask;
  return index;
}

Pool::Slot& Pool::remember(Slot slot) {
  if (++used_slots_ * 2 > slots_.size()) {
    for (const Slot old : std::exchange(slots_, std::vector<Slot>(slots_.size() * 2))) {
      if (old.start != 0) slots_[find(old.start)] = old;
    }
  }
  return slots_[find(slot.start)] = slot;
}

/// Frees a slot's block, and moves back each later entry whose search would have passed through it.
void Pool::forget(std::size_t index) {
  blocks_.release(slots_[index].id);
  const std::size_t mask = slots_.size() - 1;
  for (std::size_t next = (index + 1) & mask; slots_[next].start != 0; next = (next + 1) & mask) {
    if (((next - hash_of(slots_[next].start)) & mask) < ((next - index) & mask)) continue;
    slots_[index] = slots_[next];
    index = next;
  }
  slots_[index] = {};
  --used_slots_;
}

void Pool::merge_parked() {
  for (std::vector<std::uint64_t>& starts : parked_) {
    for (const std::uint64_t start : starts) forget(find(start));
    starts.clear();
  }
}

/// Null if memory has run out.
Pool::Slot* Pool::take_block(std::size_t bytes) {
  if (bytes > largest_request) return nullptr;
  if (retired_bytes_ > settings_.most_retired_bytes || retired_.size() >= most_retired_blocks)
    recycle_retired();
  const std::uint64_t units = units_for(bytes);
  if (units < parked_.size() && !parked_[units].empty()) {
    Slot& slot = slots_[find(parked_[units].back())];
    parked_[units].pop_back();
    return &slot;
  }
  std::optional<Id> id = blocks_.allocate(units);
  if (!id) {
    merge_parked();
    id = blocks_.allocate(units);
  }
  if (!id) {
    grow(bytes);  // If it cannot, it has at least recycled all that was retired.
    id = blocks_.allocate(units);
  }
  if (!id) return nullptr;
  if (*id >= owners_.size()) owners_.resize(*id + 1);
  return &remember({blocks_.start(*id), *id});
}

void* Pool::allocate(std::size_t bytes, std::string_view label) {
  if (bytes == 0) return nullptr;
  Slot* const slot = take_block(bytes);
  if (slot == nullptr) {
    fail("out of memory for \"", label, "\" (", bytes_text(static_cast<double>(bytes)),
         "); largest live blocks: ", describe_live_blocks());
  }
  const std::uint64_t units = units_for(bytes);
  slot->bytes = units < parked_.size() ? static_cast<std::uint32_t>(bytes) : Slot::large;
  owners_[slot->id].label = label;
  owners_[slot->id].bytes = bytes;
  ++stats_.live_blocks;
  stats_.live_bytes += units << block_shift_;
  stats_.high_water_bytes = std::max(stats_.high_water_bytes, stats_.live_bytes);
  return reinterpret_cast<void*>(slot->start << block_shift_);
}

std::size_t Pool::release(void* pointer, std::string_view label) {
  if (pointer == nullptr) return 0;
  const auto address = reinterpret_cast<std::uintptr_t>(pointer);
  const std::size_t index = find(address >> block_shift_);
  Slot& slot = slots_[index];
  if (slot.bytes == Slot::parked || slot.start << block_shift_ != address)
    fail("\"", label, "\" at ", pointer, " is not a live block of the pool");

  const std::size_t bytes = slot.bytes == Slot::large ? owners_[slot.id].bytes : slot.bytes;
  --stats_.live_blocks;
  stats_.live_bytes -= units_for(bytes) << block_shift_;
  slot.bytes = Slot::parked;
  retired_.push_back({slot.start, units_for(bytes)});
  retired_bytes_ += units_for(bytes) << block_shift_;
  __builtin_prefetch(&owners_[slot.id], 1);  // The block's next owner will write its label there.
  if (!settings_.enabled) trim();
  return bytes;
}

std::string Pool::describe_live_blocks() const {
  std::vector<Id> live;
  for (const Slot slot : slots_) {
    if (slot.bytes != Slot::parked) live.push_back(slot.id);
  }
  if (live.empty()) return "none";
  std::sort(live.begin(), live.end(),
            [&](Id a, Id b) { return blocks_.size(a) > blocks_.size(b); });
  const std::size_t shown = std::min<std::size_t>(live.size(), 5);
  std::string list;
  for (std::size_t i = 0; i < shown; ++i) {
    const auto bytes = static_cast<double>(blocks_.size(live[i]) << block_shift_);
    list += text(i > 0 ? ", \"" : "\"", owners_[live[i]].label, "\" (", bytes_text(bytes), ")");
  }
  return live.size() > shown ? text(list, " and ", live.size() - shown, " more") : list;
}

}  // namespace squall
