#pragma once

// Applies an operation to each element of arrays and scalars. Stack arrays are handled in a loop,
// on the host or in a kernel, and other arrays by a kernel in their own memory space.

#include <squall/array/array.hpp>
#include <squall/array/array_f.hpp>
#include <squall/launch/launch.hpp>

namespace squall::detail {

template <class T>
concept Scalar = std::is_arithmetic_v<T>;

/// Scalars and at least one array of one family.
template <class... A>
concept HeapOperands = (is_Array<A> || ...) && ((is_Array<A> || Scalar<A>) && ...);
template <class... A>
concept StackOperands = (is_SArray<A> || ...) && ((is_SArray<A> || Scalar<A>) && ...);

/// The absolute value, also of an unsigned number.
template <Scalar T> KOKKOS_FUNCTION T magnitude(T value) {
  if constexpr (std::is_unsigned_v<T>) {
    return value;
  } else {
    return static_cast<T>(Kokkos::abs(value));
  }
}

template <class T> struct Constant {
  T value;
  KOKKOS_FUNCTION T operator[](Index /*offset*/) const { return value; }
};

/// Something to index by memory offset.
template <class A> KOKKOS_FUNCTION auto elements(const A& operand) {
  if constexpr (Scalar<A>) {
    return Constant<A>{operand};
  } else {
    return static_cast<const typename A::value_type*>(operand.data());
  }
}

template <class A, class... Rest>
KOKKOS_FUNCTION const auto& first_array(const A& operand, [[maybe_unused]] const Rest&... rest) {
  if constexpr (Scalar<A>) {
    return first_array(rest...);
  } else {
    return operand;
  }
}

template <class A, class B>
KOKKOS_FUNCTION void check_same_shape([[maybe_unused]] const A& a, [[maybe_unused]] const B& b) {
  if constexpr (!Scalar<B>) {
    constexpr int rank = std::extent_v<decltype(a.shape().extent)>;
    static_assert(std::is_same_v<decltype(a.shape()), decltype(b.shape())>, "the ranks differ");
    static_assert(rank == 1 || A::is_fstyle == B::is_fstyle, "C and Fortran order do not mix");
    static_assert(on_device<A> == on_device<B>, "the arrays are in different memory spaces");
    for (int d = 0; d < rank; ++d) {
      if (a.extent(d) != b.extent(d)) {
        fail_anywhere("the arrays have different extents", static_cast<Index>(a.extent(d)),
                      static_cast<Index>(b.extent(d)));
      }
    }
  }
}

/// Binds the operands of an operation one at a time, to give a function of the offset alone.
template <class Op, class... Sources> struct Bound {
  template <class... Values>
  KOKKOS_FUNCTION auto operator()(Index /*offset*/, Values... values) const {
    return Op{}(values...);
  }
};
template <class Op, class Source, class... Rest> struct Bound<Op, Source, Rest...> {
  Source source;
  Bound<Op, Rest...> rest;

  KOKKOS_FUNCTION explicit Bound(Source first, Rest... others) : source(first), rest{others...} {}
  template <class... Values> KOKKOS_FUNCTION auto operator()(Index offset, Values... values) const {
    return rest(offset, values..., source[offset]);
  }
};

template <class Op, class... A> KOKKOS_FUNCTION auto bind(const A&... operands) {
  (check_same_shape(first_array(operands...), operands), ...);
  return Bound<Op, decltype(elements(operands))...>(elements(operands)...);
}

template <class T, class Element> struct Store {
  T* result;
  Element element;
  KOKKOS_FUNCTION void operator()(Index offset) const { result[offset] = element(offset); }
};

/// The result has the bounds of the first array, and the element type that `Op` returns.
template <class Op, class... A>
  requires HeapOperands<A...>
auto apply(const A&... operands) {
  const auto element = bind<Op>(operands...);
  const auto& model = first_array(operands...);
  using Space = typename std::remove_cvref_t<decltype(model)>::memory_space;
  using T = decltype(element(0));
  auto result = model.template clone_uninitialized<Space, T>();
  squall::parallel_for(typename Space::execution_space(), "squall::elementwise", result.size(),
                       Store<T, decltype(element)>{result.data(), element});
  return result;
}

template <class Op, class... A>
  requires StackOperands<A...>
KOKKOS_FUNCTION auto apply(const A&... operands) {
  const auto element = bind<Op>(operands...);
  using Model = std::remove_cvref_t<decltype(first_array(operands...))>;
  typename Model::template with_value_type<decltype(element(0))> result;
  for (Index i = 0; i < static_cast<Index>(Model::size()); ++i) result.data()[i] = element(i);
  return result;
}

}  // namespace squall::detail
