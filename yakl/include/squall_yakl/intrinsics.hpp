#pragma once

#include <squall/math/intrinsics.hpp>

/// Squall's intrinsics, except that the extreme of a stack array which begins with NaN is NaN.
namespace yakl::intrinsics {

using squall::intrinsics::abs, squall::intrinsics::merge, squall::intrinsics::sign;
using squall::intrinsics::all, squall::intrinsics::any, squall::intrinsics::count;
using squall::intrinsics::allocated, squall::intrinsics::associated;
using squall::intrinsics::epsilon, squall::intrinsics::huge, squall::intrinsics::tiny;
using squall::intrinsics::lbound, squall::intrinsics::ubound;
using squall::intrinsics::matinv, squall::intrinsics::transpose;
using squall::intrinsics::matmul_cr, squall::intrinsics::matmul_rc;
using squall::intrinsics::maxloc, squall::intrinsics::minloc;
using squall::intrinsics::product, squall::intrinsics::sum;
using squall::intrinsics::shape, squall::intrinsics::size;

template <class A>
  requires squall::is_Array<A>
auto minval(const A& a) {
  return squall::intrinsics::minval(a);
}
template <class A>
  requires squall::is_Array<A>
auto maxval(const A& a) {
  return squall::intrinsics::maxval(a);
}

template <class A>
  requires squall::is_SArray<A>
KOKKOS_FUNCTION auto minval(const A& a) {
  return a.size() > 0 && *a.data() != *a.data() ? *a.data() : squall::intrinsics::minval(a);
}
template <class A>
  requires squall::is_SArray<A>
KOKKOS_FUNCTION auto maxval(const A& a) {
  return a.size() > 0 && *a.data() != *a.data() ? *a.data() : squall::intrinsics::maxval(a);
}

}  // namespace yakl::intrinsics
