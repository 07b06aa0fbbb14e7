#pragma once

#include <squall/pool/detail/pool.hpp>

#include <cstddef>
#include <string_view>

namespace squall {

/// Takes memory of the default device from the process's pool. Thread-safe. Null for zero bytes.
void* alloc_device(std::size_t bytes, std::string_view label);

/// Gives back what alloc_device() returned. It does not wait, and kernels on any instance may still
/// be using the memory. The pool fences the device once before it reuses what has been freed.
void free_device(void* pointer, std::string_view label);

/// Has the pool fence a sixteenth as often, and hold more freed memory in return. That helps a
/// program whose instances should run beside each other. No program needs it to be right.
void declare_second_instance();

/// All zero until the pool is first used.
PoolStats pool_stats();

/// Gives the pool's idle regions back to the system.
void pool_trim();

}  // namespace squall
