#pragma once

// Squall's library under YAKL's names. docs/porting.md lists where the two differ.

#include <squall/squall.hpp>
#include <squall_yakl/bounds.hpp>
#include <squall_yakl/intrinsics.hpp>
#include <squall_yakl/random.hpp>
#include <squall_yakl/stack_array.hpp>

#if defined(SQUALL_WITH_MPI) || defined(HAVE_MPI)
#include <mpi.h>
#endif

// Programs rely on YAKL.h for these.
#include <array>
#include <chrono>
#include <cmath>
#include <fstream>
#include <functional>
#include <iomanip>
#include <iostream>
#include <sstream>
#include <thread>
#include <vector>

/// Declares `a` as a reference to the member or global `b`. A device lambda can capture `a` by
/// value, and then holds a copy of `b`.
#define YAKL_SCOPE(a, b) \
  auto& a = ::yakl::detail::capturable(b)  // NOLINT(bugprone-macro-parentheses)

/// The pool's C interface, which the Fortran module gator_mod calls. An error ends the program.
extern "C" {
void gatorInit();
void gatorFinalize();
void* gatorAllocate(std::size_t bytes);
void gatorDeallocate(void* pointer);
}

namespace yakl {

// The settings. Each source file may have its own, so nothing that depends on them is `inline`.

/// Whether Kokkos was built for debugging.
#ifdef KOKKOS_ENABLE_DEBUG
constexpr bool kokkos_debug = true;
#else
constexpr bool kokkos_debug = false;
#endif
/// Whether indices are checked.
#if defined(KOKKOS_ENABLE_DEBUG_BOUNDS_CHECK) || defined(SQUALL_BOUNDS_CHECK)
constexpr bool kokkos_bounds_debug = true;
#else
constexpr bool kokkos_bounds_debug = false;
#endif
/// Whether each launch is timed under its label.
#ifdef YAKL_AUTO_PROFILE
constexpr bool yakl_auto_profile = true;
#else
constexpr bool yakl_auto_profile = false;
#endif
/// Whether the timers record anything.
#if defined(YAKL_PROFILE) || defined(YAKL_AUTO_PROFILE)
constexpr bool yakl_profile = true;
#else
constexpr bool yakl_profile = false;
#endif
/// Whether each launch is followed by a fence.
#ifdef YAKL_AUTO_FENCE
constexpr bool yakl_auto_fence = true;
#else
constexpr bool yakl_auto_fence = false;
#endif
/// Whether the program is built with MPI.
#if defined(SQUALL_WITH_MPI) || defined(HAVE_MPI)
constexpr bool have_mpi = true;
#else
constexpr bool have_mpi = false;
#endif

// Only YAKL's names are taken, so that `using namespace yakl` cannot clash with a program's own.
using squall::alloc_device, squall::free_device, squall::DeviceSpace;
using squall::Array, squall::Array_F, squall::COLON, squall::ScalarLiveOut, squall::ViewType;
using squall::init, squall::InitConfig, squall::is_initialized;
using squall::is_Array, squall::is_cstyle, squall::is_fstyle, squall::is_SArray, squall::on_device;

/// True on rank 0 of MPI_COMM_WORLD, and while MPI is not running.
bool yakl_mainproc();

/// As squall::finalize(), but only the main process prints its timers.
void finalize();

// Without YAKL_PROFILE, the timers record and print nothing, and every query gives 0.
static inline void timer_start(const std::string& label) {
  if (yakl_profile) squall::timer_start(label);
}
static inline void timer_stop(const std::string& label) {
  if (yakl_profile) squall::timer_stop(label);
}
static inline void timer_print() {
  if (yakl_profile && yakl_mainproc()) squall::timer_print();
}
static inline double timer_get_last_duration(const std::string& label) {
  return yakl_profile ? squall::timer_get_last_duration(label) : 0;
}
static inline double timer_get_accumulated_duration(const std::string& label) {
  return yakl_profile ? squall::timer_get_accumulated_duration(label) : 0;
}
static inline double timer_get_min_duration(const std::string& label) {
  return yakl_profile ? squall::timer_get_min_duration(label) : 0;
}
static inline double timer_get_max_duration(const std::string& label) {
  return yakl_profile ? squall::timer_get_max_duration(label) : 0;
}
static inline std::size_t timer_get_count(const std::string& label) {
  return yakl_profile ? squall::timer_get_count(label) : 0;
}

namespace detail {

/// A lambda does not capture a reference that is a constant expression, as one to a global is. It
/// would use the global itself, which a GPU cannot reach. This function is not constexpr.
// NOLINTNEXTLINE(bugprone-return-const-ref-from-parameter): YAKL_SCOPE passes only variables.
template <class T> KOKKOS_FUNCTION T& capturable(T& variable) { return variable; }

/// Calls one of Squall's launchers, with the timer and the fence that the settings ask for.
template <class Launcher, class... Arguments>
static void launch(const std::string& label, const Arguments&... arguments) {
  std::optional<squall::ScopedTimer> timer;
  if constexpr (yakl_auto_profile) timer.emplace(label);
  Launcher()(label, arguments...);
  if constexpr (yakl_auto_fence) Kokkos::fence("YAKL_AUTO_FENCE");
}

}  // namespace detail

// The launchers are functions, since programs call them without their namespace.

/// As squall::parallel_for, on the default instance.
template <squall::detail::BoundsFor<0> B, class Body, unsigned MaxThreads = 0>
static void parallel_for(const std::string& label, const B& bounds, const Body& body,
                         squall::Config<MaxThreads> config = {}) {
  detail::launch<squall::detail::ParallelFor<0>>(label, bounds, body, config);
}
template <squall::detail::BoundsFor<0> B, class Body, unsigned MaxThreads = 0>
static void parallel_for(const B& bounds, const Body& body, squall::Config<MaxThreads> config = {},
                         squall::detail::CallSite site = {__builtin_FILE(), __builtin_LINE()}) {
  detail::launch<squall::detail::ParallelFor<0>>(site.label(), bounds, body, config);
}

/// As squall::parallel_for_F, on the default instance.
template <squall::detail::BoundsFor<1> B, class Body, unsigned MaxThreads = 0>
static void parallel_for_F(const std::string& label, const B& bounds, const Body& body,
                           squall::Config<MaxThreads> config = {}) {
  detail::launch<squall::detail::ParallelFor<1>>(label, bounds, body, config);
}
template <squall::detail::BoundsFor<1> B, class Body, unsigned MaxThreads = 0>
static void parallel_for_F(const B& bounds, const Body& body,
                           squall::Config<MaxThreads> config = {},
                           squall::detail::CallSite site = {__builtin_FILE(), __builtin_LINE()}) {
  detail::launch<squall::detail::ParallelFor<1>>(site.label(), bounds, body, config);
}

namespace autotune {

/// As the two in squall::autotune.
template <squall::detail::BoundsFor<0> B, class Body>
static void parallel_for(const std::string& label, const B& bounds, const Body& body) {
  yakl::detail::launch<squall::detail::TunedFor<0>>(label, bounds, body);
}
template <squall::detail::BoundsFor<1> B, class Body>
static void parallel_for_F(const std::string& label, const B& bounds, const Body& body) {
  yakl::detail::launch<squall::detail::TunedFor<1>>(label, bounds, body);
}
using squall::autotune::print_best;

}  // namespace autotune
}  // namespace yakl
