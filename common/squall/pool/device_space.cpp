#define KOKKOS_IMPL_PUBLIC_INCLUDE
#include <squall/pool/device_space.hpp>

#include <impl/Kokkos_SharedAlloc_timpl.hpp>

#ifdef SQUALL_DEVICE_IS_SEPARATE
KOKKOS_IMPL_HOST_INACCESSIBLE_SHARED_ALLOCATION_RECORD_EXPLICIT_INSTANTIATION(squall::DeviceSpace);
#else
KOKKOS_IMPL_SHARED_ALLOCATION_RECORD_EXPLICIT_INSTANTIATION(squall::DeviceSpace);
#endif
