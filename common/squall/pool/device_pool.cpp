#include <squall/pool/device_pool.hpp>

#include <squall/pool/device_space.hpp>
#include <squall/runtime/device.hpp>
#include <squall/runtime/error.hpp>
#include <squall/runtime/lifecycle.hpp>

#include <sys/mman.h>
#if __has_include(<sanitizer/asan_interface.h>)
#include <sanitizer/asan_interface.h>
#else
#define ASAN_POISON_MEMORY_REGION(address, bytes) ((void)(address), (void)(bytes))
#define ASAN_UNPOISON_MEMORY_REGION(address, bytes) ((void)(address), (void)(bytes))
#endif

#include <charconv>
#include <cstdlib>
#include <iostream>
#include <memory>
#include <mutex>

namespace squall {
namespace {

constexpr bool on_host = !ExecTraits<>::is_gpu;
constexpr const char* region_label = "squall::pool::region";

/// What may be freed before the pool waits to reuse it. On a CPU that wait is short, and the memory
/// should still be in a cache. With several instances, it also stalls those that are not involved.
std::size_t most_retired_bytes(bool second_instance) {
  return (on_host ? std::size_t{128} << 10 : std::size_t{64} << 20) * (second_instance ? 16 : 1);
}

struct Shared {
  std::mutex mutex;
  std::unique_ptr<Pool> pool;
  bool stopping = false;  // finalize() came while blocks were live
  bool second_instance = false;
};

Shared& shared() {
  static auto* const instance = new Shared;  // Never destroyed: static arrays may still call in.
  return *instance;
}

std::optional<std::size_t> size_variable(const char* name) {
  const char* const setting = std::getenv(name);
  if (setting == nullptr || *setting == '\0') return std::nullopt;
  const std::string_view digits = setting;
  std::uint32_t value = 0;
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), value);
  require(error == std::errc{} && end == digits.end() && value > 0, name, " is \"", digits,
          "\", but must be a positive whole number");
  return value;
}

Pool::Settings settings_from(InitConfig config) {
  Pool::Settings settings;
  const char* const disable = std::getenv("GATOR_DISABLE");
  const bool disabled = disable != nullptr && *disable != '\0' &&
                        std::string_view("1yYtT").find(*disable) != std::string_view::npos;
  settings.enabled = config.pool_enabled.value_or(!disabled);
  if (!config.pool_size_mb) config.pool_size_mb = size_variable("GATOR_INITIAL_MB");
  if (!config.pool_block_bytes) config.pool_block_bytes = size_variable("GATOR_BLOCK_BYTES");
  if (config.pool_size_mb) settings.initial_bytes = *config.pool_size_mb << 20;
  // Kokkos expects at least its own alignment of every memory space.
  settings.block_bytes = std::bit_ceil(
      std::max<std::size_t>(config.pool_block_bytes.value_or(settings.block_bytes), 64));
  settings.most_retired_bytes = most_retired_bytes(shared().second_instance);
  return settings;
}

/// Large pages spare a CPU most of its address translations when it walks down a column.
[[maybe_unused]] void ask_for_large_pages([[maybe_unused]] void* memory,
                                          [[maybe_unused]] std::size_t bytes) {
#ifdef MADV_HUGEPAGE
  constexpr std::size_t page = std::size_t{2} << 20;
  if (std::align(page, page, memory, bytes) != nullptr) {
    madvise(memory, bytes / page * page, MADV_HUGEPAGE);
  }
#endif
}

/// Profilers learn of each block, so they would count its memory twice if they also learnt the size
/// of its region. Kokkos takes a size of 0 for the real one.
constexpr std::size_t size_for_profilers = 1;

void* acquire_region(std::size_t bytes) {
  void* memory = nullptr;
  try {
    memory = NativeSpace().allocate(region_label, bytes, size_for_profilers);
  } catch (const std::exception&) {
    return nullptr;
  }
  detail::device_bytes_held += bytes;
  if constexpr (on_host) {
    ask_for_large_pages(memory, bytes);
    ASAN_POISON_MEMORY_REGION(memory, bytes);
  }
  return memory;
}

void release_region(void* memory, std::size_t bytes) {
  if constexpr (on_host) ASAN_UNPOISON_MEMORY_REGION(memory, bytes);
  NativeSpace().deallocate(region_label, memory, bytes, size_for_profilers);
  detail::device_bytes_held -= bytes;
}

void wait_for_device() {
  static const std::string label = "squall::pool::recycle";
  Kokkos::fence(label);
}

void stop_pool(bool kokkos_ends) {
  const std::scoped_lock lock(shared().mutex);
  auto& pool = shared().pool;
  if (!pool) return;
  const bool in_use = pool->stats().live_blocks > 0;
  if (in_use && kokkos_ends) {
    std::cerr << "squall: an array outlives Kokkos::finalize(): " << pool->describe_live_blocks()
              << ". End its scope first.\n";
  }
  shared().stopping = in_use && !kokkos_ends;
  if (shared().stopping) return pool->trim();
  pool.reset();
  shared().second_instance = false;
}

}  // namespace

void* alloc_device(std::size_t bytes, std::string_view label) {
  detail::require_kokkos("allocation", label);
  std::unique_lock lock(shared().mutex);
  auto& pool = shared().pool;
  if (!pool || shared().stopping) {
    const InitConfig config = detail::start_service(stop_pool);
    shared().stopping = false;
    if (!pool) {
      pool = std::make_unique<Pool>(
          settings_from(config), Pool::Upstream{acquire_region, release_region, wait_for_device});
    }
  }
  void* const pointer = pool->allocate(bytes, label);
  if constexpr (on_host) ASAN_UNPOISON_MEMORY_REGION(pointer, bytes);
  lock.unlock();

  if (pointer != nullptr && Kokkos::Profiling::profileLibraryLoaded()) {
    Kokkos::Profiling::allocateData(Kokkos::Profiling::make_space_handle(DeviceSpace::name()),
                                    std::string(label), pointer, bytes);
  }
  return pointer;
}

void free_device(void* pointer, std::string_view label) {
  // After Kokkos has ended the memory is gone, and stop_pool() has named the array.
  if (pointer == nullptr || Kokkos::is_finalized()) return;

  const std::scoped_lock lock(shared().mutex);
  auto& pool = shared().pool;
  require(pool != nullptr, "\"", label, "\" at ", pointer, " is not a live block of the pool");
  const std::size_t reserved = pool->stats().reserved_bytes;
  const std::size_t bytes = pool->release(pointer, label);
  if (on_host && pool->stats().reserved_bytes == reserved)
    ASAN_POISON_MEMORY_REGION(pointer, bytes);
  if (Kokkos::Profiling::profileLibraryLoaded()) {
    Kokkos::Profiling::deallocateData(Kokkos::Profiling::make_space_handle(DeviceSpace::name()),
                                      std::string(label), pointer, bytes);
  }
  if (shared().stopping && pool->stats().live_blocks == 0) pool.reset();
}

void declare_second_instance() {
  const std::scoped_lock lock(shared().mutex);
  shared().second_instance = true;
  if (shared().pool) shared().pool->set_most_retired_bytes(most_retired_bytes(true));
}

PoolStats pool_stats() {
  const std::scoped_lock lock(shared().mutex);
  return shared().pool ? shared().pool->stats() : PoolStats{};
}

void pool_trim() {
  const std::scoped_lock lock(shared().mutex);
  if (shared().pool) shared().pool->trim();
}

}  // namespace squall
