#pragma once

#include <Kokkos_Core.hpp>

#include <cstdint>
#include <type_traits>

/// Tells a CPU compiler that the iterations of the next loop do not depend on each other.
/// Clang has no such hint that does not also demand vector code, and checks addresses at run time.
#if defined(__GNUC__) && !defined(__clang__) && !defined(__NVCC__)
#define SQUALL_INDEPENDENT _Pragma("GCC ivdep")
#else
#define SQUALL_INDEPENDENT
#endif

/// The same, with the demand. Clang needs -Wno-pass-failed in builds where it cannot meet that.
#if defined(__clang__) && !defined(__NVCC__)
#define SQUALL_VECTORIZE _Pragma("clang loop vectorize(assume_safety) interleave_count(1)")
#else
#define SQUALL_VECTORIZE SQUALL_INDEPENDENT
#endif

/// Inlines all that a function calls. With every index checked, that takes minutes to compile.
#ifdef SQUALL_BOUNDS_CHECK
#define SQUALL_FLATTEN
#else
#define SQUALL_FLATTEN [[gnu::flatten]]
#endif

/// Unrolls the next loop, whose length is known, so that its small arrays stay in registers.
#if defined(__CUDA_ARCH__) || defined(__clang__)
#define SQUALL_UNROLL _Pragma("unroll")
#elif defined(__GNUC__) && !defined(__NVCC__)
#define SQUALL_UNROLL _Pragma("GCC unroll 16")
#else
#define SQUALL_UNROLL
#endif

/// Keeps the next loop whole, where copies of its long body would overflow the instruction cache.
#if defined(__CUDA_ARCH__) || defined(__clang__)
#define SQUALL_NO_UNROLL _Pragma("unroll 1")
#else
#define SQUALL_NO_UNROLL
#endif

/// Keeps GCC from unrolling the next short loop before it has turned it into vector instructions.
#if defined(__GNUC__) && !defined(__clang__) && !defined(__NVCC__)
#define SQUALL_VECTOR_LOOP _Pragma("GCC unroll 1")
#else
#define SQUALL_VECTOR_LOOP
#endif

/// Unrolls the next loop `count` times, where its length is not known.
#if defined(__CUDA_ARCH__) || defined(__clang__)
#define SQUALL_PRAGMA(words) _Pragma(#words)
#define SQUALL_UNROLL_BY(count) SQUALL_PRAGMA(unroll count)
#else
#define SQUALL_UNROLL_BY(count)
#endif

namespace squall {

/// The kinds of Kokkos execution space that kernels tell apart.
enum class Backend : std::uint8_t { serial, openmp, threads, cuda, hip, sycl, other };

/// The kind of backend behind a Kokkos execution space.
template <class Exec> inline constexpr Backend backend_of = Backend::other;
#ifdef KOKKOS_ENABLE_SERIAL
template <> inline constexpr Backend backend_of<Kokkos::Serial> = Backend::serial;
#endif
#ifdef KOKKOS_ENABLE_OPENMP
template <> inline constexpr Backend backend_of<Kokkos::OpenMP> = Backend::openmp;
#endif
#ifdef KOKKOS_ENABLE_THREADS
template <> inline constexpr Backend backend_of<Kokkos::Threads> = Backend::threads;
#endif
#ifdef KOKKOS_ENABLE_CUDA
template <> inline constexpr Backend backend_of<Kokkos::Cuda> = Backend::cuda;
#endif
#ifdef KOKKOS_ENABLE_HIP
template <> inline constexpr Backend backend_of<Kokkos::HIP> = Backend::hip;
#endif
#ifdef KOKKOS_ENABLE_SYCL
template <> inline constexpr Backend backend_of<Kokkos::SYCL> = Backend::sycl;
#endif

/// Threads that run in lock step: a warp, a wavefront or a sub-group.
constexpr int lanes_of(Backend backend) {
  switch (backend) {
    case Backend::cuda: return 32;
    case Backend::hip: return 64;
    case Backend::sycl: return 16;
    default: return 1;
  }
}

/// The power of two nearest to the mean row length, from 2 to a full warp. 1 on a CPU.
constexpr int suggested_vector_size(Backend backend, double mean_row_length) {
  const int most = lanes_of(backend);
  int lanes = most > 1 ? 2 : 1;
  while (lanes < most && mean_row_length > 1.5 * lanes) lanes *= 2;
  return lanes;
}

/// Threads in a team, such that a GPU block has 256 lanes. 1 on a CPU.
constexpr int suggested_team_size(Backend backend, int vector_size) {
  return lanes_of(backend) > 1 ? 256 / vector_size : 1;
}

/// The second number of Kokkos::LaunchBounds, with which `resident` threads fit on a multiprocessor
/// at once. CUDA counts them in teams, and HIP in wavefronts on each of four SIMD units.
constexpr unsigned launch_minimum(Backend backend, unsigned team_size, unsigned resident) {
  const unsigned unit = backend == Backend::hip ? 4 * lanes_of(backend) : team_size;
  return resident > unit ? resident / unit : 1;
}

/// Where kernels run unless they are given an instance.
using DefaultExec = Kokkos::DefaultExecutionSpace;

/// What a kernel may ask about where it runs, in place of a backend #if.
template <class Exec = DefaultExec> struct ExecTraits {
  /// The kind of backend, whether the host's memory is out of its reach, and its lanes_of().
  static constexpr Backend backend = backend_of<Exec>;
  static constexpr bool is_gpu = !Kokkos::SpaceAccessibility<Exec, Kokkos::HostSpace>::accessible;
  static constexpr int lanes = lanes_of(backend);

  /// suggested_vector_size() and suggested_team_size() for this backend.
  static constexpr int vector_size(double mean_row_length) {
    return suggested_vector_size(backend, mean_row_length);
  }
  static constexpr int team_size(int vector_size) {
    return suggested_team_size(backend, vector_size);
  }

  /// A policy's promise of at most `TeamSize` threads a team, and its demand that `Resident`
  /// threads fit on a multiprocessor. The more must fit, the fewer registers each one gets.
  template <unsigned TeamSize, unsigned Resident>
  using LaunchBounds = Kokkos::LaunchBounds<TeamSize, launch_minimum(backend, TeamSize, Resident)>;
};

/// Reads a value that will not be read again, so that it does not push others out of the cache.
template <class T> KOKKOS_FORCEINLINE_FUNCTION T load_once(const T* address) {
#ifdef __CUDA_ARCH__
  return __ldcs(address);
#else
  return *address;
#endif
}

/// A team's level-0 scratch memory. CUDA is told that it is shared memory, for faster accesses.
template <class Team>
KOKKOS_FORCEINLINE_FUNCTION void* team_scratch(const Team& team, std::size_t bytes) {
  void* const memory = team.team_shmem().get_shmem(bytes);
#ifdef __CUDA_ARCH__
  __builtin_assume(__isShared(memory));
#endif
  return memory;
}

/// The same for one object, which may need more than the 8 bytes' alignment that Kokkos gives. The
/// team must have `sizeof(T) + alignof(T)` bytes for it.
template <class T, class Team>
KOKKOS_FORCEINLINE_FUNCTION T* aligned_team_scratch(const Team& team) {
  auto* const bytes = static_cast<char*>(team_scratch(team, sizeof(T) + alignof(T)));
  return reinterpret_cast<T*>(bytes + -reinterpret_cast<std::uintptr_t>(bytes) % alignof(T));
}

/// Asks a CPU to bring the cache line at `address` near. Any address is allowed.
KOKKOS_FORCEINLINE_FUNCTION void prefetch([[maybe_unused]] const void* address) {
#ifdef __GNUC__
  KOKKOS_IF_ON_HOST((__builtin_prefetch(address, 0, 2);))
#endif
}

}  // namespace squall
