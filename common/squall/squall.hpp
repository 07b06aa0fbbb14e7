#pragma once

// All of squall::core.

#include <squall/array/array.hpp>
#include <squall/array/array_f.hpp>
#include <squall/array/scalar_live_out.hpp>
#include <squall/array/stack_array.hpp>
#include <squall/array/transfer.hpp>
#include <squall/launch/autotune.hpp>
#include <squall/launch/launch.hpp>
#include <squall/math/componentwise.hpp>
#include <squall/math/intrinsics.hpp>
#include <squall/math/random.hpp>
#include <squall/math/reproducible_sum.hpp>
#include <squall/pool/device_space.hpp>
#include <squall/runtime/device.hpp>
#include <squall/runtime/error.hpp>
#include <squall/runtime/lifecycle.hpp>
#include <squall/runtime/traits.hpp>
#include <squall/timer/timer.hpp>

// Linking squall::parallel defines SQUALL_WITH_MPI, and ScopeGuard then starts MPI as well.
#ifdef SQUALL_WITH_MPI
#include <squall/comm/scope_guard.hpp>
#else
namespace squall {
using ScopeGuard = KokkosGuard;
}
#endif
