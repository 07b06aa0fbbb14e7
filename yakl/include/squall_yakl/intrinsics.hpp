#pragma once

#include <squall/math/componentwise.hpp>
#include <squall/math/intrinsics.hpp>

namespace yakl::componentwise {

using namespace squall::componentwise;

// Whether two arrays can be the operands of one operation.
template <class A, class B>
concept compatible_array_operands =
    squall::is_Array<A> && squall::is_Array<B> && A::rank() == B::rank() &&
    A::is_fstyle == B::is_fstyle && squall::on_device<A> == squall::on_device<B>;
template <class A, class B>
concept compatible_stack_operands = squall::is_SArray<A> && squall::is_SArray<B> &&
                                    A::rank == B::rank && A::is_fstyle == B::is_fstyle;

}  // namespace yakl::componentwise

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

/// Whether two arrays can be the operands of merge().
template <class A, class B>
concept compatible_merge_arrays = componentwise::compatible_array_operands<A, B>;
template <class A, class B>
concept compatible_merge_stack_arrays = componentwise::compatible_stack_operands<A, B>;

/// The least and the greatest element of an array on the heap. They pass over a NaN.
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

/// The same for a stack array, but NaN if its first element is.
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
