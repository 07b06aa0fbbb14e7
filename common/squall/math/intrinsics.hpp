#pragma once

#include <squall/math/detail/elementwise.hpp>
#include <squall/math/detail/reductions.hpp>
#include <squall/math/detail/small_matrix.hpp>

#include <limits>

/// Fortran's intrinsic functions. Those on scalars and stack arrays also work inside kernels.
namespace squall::intrinsics {
namespace ops {

struct Abs {
  template <class T> KOKKOS_FUNCTION T operator()(T a) const { return detail::magnitude(a); }
};
struct Sign {
  template <class T, class U> KOKKOS_FUNCTION T operator()(T a, U b) const {
    return b < U{0} ? static_cast<T>(-detail::magnitude(a)) : detail::magnitude(a);
  }
};
struct Merge {
  template <class T, class U, class M> KOKKOS_FUNCTION auto operator()(T a, U b, M mask) const {
    using Common = std::common_type_t<T, U>;
    return mask ? static_cast<Common>(a) : static_cast<Common>(b);
  }
};

template <class A> struct ElementOf {
  using type = typename A::non_const_value_type;
};
template <detail::Scalar T> struct ElementOf<T> {
  using type = T;
};
template <class A> using Element = typename ElementOf<A>::type;

template <class T> inline constexpr T epsilon = std::numeric_limits<T>::epsilon();
template <class T> inline constexpr T huge = std::numeric_limits<T>::max();
template <class T> inline constexpr T tiny = std::numeric_limits<T>::min();

}  // namespace ops

#define SQUALL_ELEMENTAL(name, Op)                                                             \
  template <detail::Scalar... T> KOKKOS_FUNCTION auto name(T... a) { return ops::Op{}(a...); } \
  template <class... A>                                                                        \
    requires detail::HeapOperands<A...>                                                        \
  auto name(const A&... a) {                                                                   \
    return detail::apply<ops::Op>(a...);                                                       \
  }                                                                                            \
  template <class... A>                                                                        \
    requires detail::StackOperands<A...>                                                       \
  KOKKOS_FUNCTION auto name(const A&... a) {                                                   \
    return detail::apply<ops::Op>(a...);                                                       \
  }

/// The magnitude of a scalar, or of each element.
SQUALL_ELEMENTAL(abs, Abs)
/// `sign(a, b)` is |a| with the sign of b, where -0.0 counts as positive.
SQUALL_ELEMENTAL(sign, Sign)
/// `merge(a, b, mask)` is a where the mask holds, and b elsewhere.
SQUALL_ELEMENTAL(merge, Merge)
#undef SQUALL_ELEMENTAL

/// The number of elements.
template <class A> KOKKOS_FUNCTION std::size_t size(const A& a) { return a.size(); }
/// The extents, the lower bounds and the upper bounds, each as a stack array.
template <class A> KOKKOS_FUNCTION auto shape(const A& a) { return a.extents(); }
template <class A> KOKKOS_FUNCTION auto lbound(const A& a) { return a.lbounds(); }
template <class A> KOKKOS_FUNCTION auto ubound(const A& a) { return a.ubounds(); }

// A dimension counts from 0 for C-style arrays, and from 1 for Fortran-style ones.
template <class A> KOKKOS_FUNCTION std::size_t size(const A& a, int dimension) {
  return a.extents()(dimension);
}
template <class A> KOKKOS_FUNCTION Index lbound(const A& a, int dimension) {
  return a.lbounds()(dimension);
}
template <class A> KOKKOS_FUNCTION Index ubound(const A& a, int dimension) {
  return a.ubounds()(dimension);
}

/// Whether an array has memory.
template <class A> KOKKOS_FUNCTION bool allocated(const A& a) { return a.is_allocated(); }
template <class A> KOKKOS_FUNCTION bool associated(const A& a) { return a.is_allocated(); }

// Limits of the type of a scalar, or of an array's elements.
template <class A> KOKKOS_FUNCTION constexpr auto epsilon(const A&) {
  return ops::epsilon<ops::Element<A>>;
}
template <class A> KOKKOS_FUNCTION constexpr auto huge(const A&) {
  return ops::huge<ops::Element<A>>;
}
template <class A> KOKKOS_FUNCTION constexpr auto tiny(const A&) {
  return ops::tiny<ops::Element<A>>;
}

}  // namespace squall::intrinsics
