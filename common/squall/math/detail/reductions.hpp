#pragma once

#include <squall/math/detail/elementwise.hpp>

#include <limits>

namespace squall::detail {

// A fold says how to lift one element into a partial result, and how to join two of those.

template <class T> struct SumFold {
  using Value = T;
  KOKKOS_FUNCTION static T identity() { return 0; }
  KOKKOS_FUNCTION static T lift(T element, Index /*offset*/) { return element; }
  KOKKOS_FUNCTION static T join(T a, T b) { return static_cast<T>(a + b); }
};

template <class T> struct ProductFold : SumFold<T> {
  KOKKOS_FUNCTION static T identity() { return 1; }
  KOKKOS_FUNCTION static T join(T a, T b) { return static_cast<T>(a * b); }
};

template <class T> struct CountFold : SumFold<std::size_t> {
  KOKKOS_FUNCTION static std::size_t lift(T element, Index /*offset*/) {
    return element != T{0} ? 1 : 0;
  }
};

/// Finds the least or greatest element and, of equal ones, the first. A NaN loses to any number.
template <class T, bool Greatest> struct ExtremeFold {
  static constexpr T worst =
      Greatest ? std::numeric_limits<T>::lowest() : std::numeric_limits<T>::max();
  struct Value {
    T element;
    Index offset;  // -1 until an element has been seen
  };
  KOKKOS_FUNCTION static Value identity() { return {worst, -1}; }
  KOKKOS_FUNCTION static Value lift(T element, Index offset) { return {element, offset}; }
  KOKKOS_FUNCTION static Value join(Value a, Value b) {
    if (a.offset < 0 || b.offset < 0) return a.offset < 0 ? b : a;
    if (a.element < b.element) return Greatest ? b : a;
    if (b.element < a.element) return Greatest ? a : b;
    const bool a_is_nan = a.element != a.element;
    if (a_is_nan != (b.element != b.element)) return a_is_nan ? b : a;
    return a.offset < b.offset ? a : b;
  }
};

template <class Fold, class T> struct FoldKernel {
  using value_type = typename Fold::Value;
  const T* data;

  KOKKOS_FUNCTION void init(value_type& value) const { value = Fold::identity(); }
  KOKKOS_FUNCTION void join(value_type& value, const value_type& other) const {
    value = Fold::join(value, other);
  }
  KOKKOS_FUNCTION void operator()(Index i, value_type& value) const {
    join(value, Fold::lift(data[i], i));
  }
};

template <class Fold, class A>
  requires is_Array<A>
auto fold(const A& a) {
  auto value = Fold::identity();
  const Kokkos::RangePolicy<typename A::execution_space, Kokkos::IndexType<Index>> all(0, a.size());
  Kokkos::parallel_reduce("squall::intrinsics::fold", all,
                          FoldKernel<Fold, typename A::value_type>{a.data()}, value);
  return value;
}

template <class Fold, class A>
  requires is_SArray<A>
KOKKOS_FUNCTION auto fold(const A& a) {
  auto value = Fold::identity();
  for (Index i = 0; i < static_cast<Index>(A::size()); ++i)
    value = Fold::join(value, Fold::lift(a.data()[i], i));
  return value;
}

template <class T> using MinFold = ExtremeFold<T, false>;
template <class T> using MaxFold = ExtremeFold<T, true>;

template <class A> KOKKOS_FUNCTION auto location(const A& a, Index offset) {
  if (offset < 0)
    fail_anywhere("an empty array has no minloc or maxloc; size and offset", 0, offset);
  return a.unpack_global_index(offset);
}

}  // namespace squall::detail

namespace squall::intrinsics {

// `folded` is the result of the fold, and `a` the array.
#define SQUALL_REDUCTION(name, Fold, result)                                             \
  template <class A>                                                                     \
    requires is_Array<A>                                                                 \
  auto name(const A& a) {                                                                \
    const auto folded = detail::fold<detail::Fold<typename A::non_const_value_type>>(a); \
    return result;                                                                       \
  }                                                                                      \
  template <class A>                                                                     \
    requires is_SArray<A>                                                                \
  KOKKOS_FUNCTION auto name(const A& a) {                                                \
    const auto folded = detail::fold<detail::Fold<typename A::non_const_value_type>>(a); \
    return result;                                                                       \
  }

/// The sum and the product of all elements. The bits of these depend on the number of threads.
SQUALL_REDUCTION(sum, SumFold, folded)
SQUALL_REDUCTION(product, ProductFold, folded)
/// How many elements are true, whether any is, and whether all are.
SQUALL_REDUCTION(count, CountFold, folded)
SQUALL_REDUCTION(any, CountFold, folded > 0)
SQUALL_REDUCTION(all, CountFold, folded == a.size())
/// The least and the greatest element. They pass over a NaN.
SQUALL_REDUCTION(minval, MinFold, folded.element)
SQUALL_REDUCTION(maxval, MaxFold, folded.element)
/// The indices, with the array's lower bounds, of the first match in memory order.
SQUALL_REDUCTION(minloc, MinFold, detail::location(a, folded.offset))
SQUALL_REDUCTION(maxloc, MaxFold, detail::location(a, folded.offset))
#undef SQUALL_REDUCTION

}  // namespace squall::intrinsics
