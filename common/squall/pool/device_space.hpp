#pragma once

// Kokkos has no public way to define a memory space that owns Views. This header and
// device_space.cpp hold every use of Kokkos's internals in the project.

#include <squall/pool/device_pool.hpp>
#include <squall/runtime/traits.hpp>

#include <Kokkos_Core.hpp>

namespace squall {

/// The memory space that Kokkos itself uses on the default device.
using NativeSpace = DefaultExec::memory_space;

/// A Kokkos memory space over the default device's memory, served by the pool.
class DeviceSpace {
public:
  /// What Kokkos asks of a memory space.
  using memory_space = DeviceSpace;
  using execution_space = DefaultExec;
  using device_type = Kokkos::Device<execution_space, memory_space>;
  using size_type = NativeSpace::size_type;
  using index_type = std::make_signed_t<size_type>;

  /// Profilers know only the names of Kokkos's own spaces, and some abort on any other.
  static constexpr const char* name() { return NativeSpace::name(); }

  /// Takes memory from the pool, as alloc_device() does.
  void* allocate(std::size_t bytes) const { return alloc_device(bytes, "[unlabelled]"); }
  void* allocate(const char* label, std::size_t bytes, std::size_t /*logical*/ = 0) const {
    return alloc_device(bytes, label);
  }
  template <class Exec, class... Rest>
    requires Kokkos::is_execution_space_v<Exec>
  void* allocate(const Exec& /*exec*/, Rest... rest) const {
    return allocate(rest...);
  }

  /// Gives it back, as free_device() does.
  void deallocate(void* pointer, std::size_t /*bytes*/) const {
    free_device(pointer, "[unlabelled]");
  }
  void deallocate(const char* label, void* pointer, std::size_t /*bytes*/,
                  std::size_t /*logical*/ = 0) const {
    free_device(pointer, label);
  }
};

namespace detail {

/// What Kokkos::view_alloc() returns.
template <class... Properties> using AllocationRequest = Kokkos::Impl::ViewCtorProp<Properties...>;

template <class... P> std::string label_of(const AllocationRequest<P...>& request) {
  if constexpr (AllocationRequest<P...>::has_label) {
    return Kokkos::Impl::get_property<Kokkos::Impl::LabelTag>(request);
  } else {
    return {};
  }
}

/// Whether it is to be filled with zeros on an instance that the caller has not chosen.
template <class... P> constexpr bool fills_unseen(const AllocationRequest<P...>& /*request*/) {
  return AllocationRequest<P...>::initialize && !AllocationRequest<P...>::has_execution_space;
}

/// Adds an instance to a request that has none, which spares the allocation two fences.
template <class Space, class... P> auto on_an_instance(const AllocationRequest<P...>& request) {
  return Kokkos::Impl::with_properties_if_unset(request, typename Space::execution_space());
}

/// A view of `data`, which lies inside `owner`, that shares the ownership of `owner`.
template <class View, class Owner>
KOKKOS_FUNCTION View share(const Owner& owner, typename View::value_type* data,
                           const typename View::array_layout& layout) {
#ifdef KOKKOS_ENABLE_IMPL_VIEW_LEGACY  // The releases of Kokkos 4.7 have this View by default.
  return View(owner.impl_track(), View(data, layout).impl_map());
#else
  return View(typename View::data_handle_type(owner.data_handle(), data), layout);
#endif
}

}  // namespace detail
}  // namespace squall

namespace Kokkos::Impl {

// DeviceSpace can be reached and copied exactly as the native space can.
template <class Other>
struct MemorySpaceAccess<squall::DeviceSpace, Other>
    : MemorySpaceAccess<squall::NativeSpace, Other> {};
template <class Other>
struct MemorySpaceAccess<Other, squall::DeviceSpace>
    : MemorySpaceAccess<Other, squall::NativeSpace> {};
template <>
struct MemorySpaceAccess<squall::DeviceSpace, squall::DeviceSpace>
    : MemorySpaceAccess<squall::NativeSpace, squall::NativeSpace> {};
template <>
struct MemorySpaceAccess<AnonymousSpace, squall::DeviceSpace>
    : MemorySpaceAccess<AnonymousSpace, squall::NativeSpace> {};
template <>
struct MemorySpaceAccess<squall::DeviceSpace, AnonymousSpace>
    : MemorySpaceAccess<squall::NativeSpace, AnonymousSpace> {};

template <class Other, class Exec>
struct DeepCopy<squall::DeviceSpace, Other, Exec> : DeepCopy<squall::NativeSpace, Other, Exec> {
  using DeepCopy<squall::NativeSpace, Other, Exec>::DeepCopy;
};
template <class Other, class Exec>
struct DeepCopy<Other, squall::DeviceSpace, Exec> : DeepCopy<Other, squall::NativeSpace, Exec> {
  using DeepCopy<Other, squall::NativeSpace, Exec>::DeepCopy;
};
template <class Exec>
struct DeepCopy<squall::DeviceSpace, squall::DeviceSpace, Exec>
    : DeepCopy<squall::NativeSpace, squall::NativeSpace, Exec> {
  using DeepCopy<squall::NativeSpace, squall::NativeSpace, Exec>::DeepCopy;
};

}  // namespace Kokkos::Impl

#if defined(KOKKOS_ENABLE_CUDA) || defined(KOKKOS_ENABLE_HIP) || defined(KOKKOS_ENABLE_SYCL)
#define SQUALL_DEVICE_IS_SEPARATE
KOKKOS_IMPL_HOST_INACCESSIBLE_SHARED_ALLOCATION_SPECIALIZATION(squall::DeviceSpace);
#else
KOKKOS_IMPL_SHARED_ALLOCATION_SPECIALIZATION(squall::DeviceSpace);
#endif
