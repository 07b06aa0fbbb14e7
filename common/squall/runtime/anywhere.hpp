#pragma once

/// KOKKOS_INLINE_FUNCTION, for the few headers that are also used where Kokkos is not included.
#if defined(__CUDACC__) || defined(__HIPCC__)
#define SQUALL_ANYWHERE __host__ __device__ inline
#else
#define SQUALL_ANYWHERE inline
#endif
