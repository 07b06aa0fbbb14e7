#pragma once

#include <squall/pool/detail/pool.hpp>

#include <cstddef>
#include <string_view>

namespace squall {

/// Takes memory of the default device from the process's pool. Thread-safe. Null for zero bytes.
void* alloc_device(std::size_t bytes, std::string_view label);

/// Gives back what alloc_device() returned.
///
/// While only the default execution-space instance is in use this does not wait: the next owner's
/// work is queued behind the last owner's. After declare_second_instance() it fences the device.
void free_device(void* pointer, std::string_view label);

/// Tells the pool that its memory is used on more than one execution-space instance. On a GPU,
/// Squall's launchers and allocations call this; call it yourself if only Kokkos sees the instance.
void declare_second_instance();

/// All zero until the pool is first used.
PoolStats pool_stats();

/// Gives the pool's idle regions back to the system.
void pool_trim();

}  // namespace squall
