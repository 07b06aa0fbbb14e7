#pragma once

#include <squall/math/detail/elementwise.hpp>

/// Operators and functions on whole arrays, enabled by `using namespace squall::componentwise`.
/// Each allocates its result and launches a kernel, so they suit set-up and tests, not hot loops.
namespace squall::componentwise {

#define SQUALL_UNARY(name, Op, expression)                                               \
  namespace ops {                                                                        \
  struct Op {                                                                            \
    template <class T> KOKKOS_FUNCTION auto operator()(T a) const { return expression; } \
  };                                                                                     \
  }                                                                                      \
  template <class A>                                                                     \
    requires detail::HeapOperands<A>                                                     \
  auto name(const A& a) {                                                                \
    return detail::apply<ops::Op>(a);                                                    \
  }                                                                                      \
  template <class A>                                                                     \
    requires detail::StackOperands<A>                                                    \
  KOKKOS_FUNCTION auto name(const A& a) {                                                \
    return detail::apply<ops::Op>(a);                                                    \
  }

#define SQUALL_BINARY(name, Op, expression)                                       \
  namespace ops {                                                                 \
  struct Op {                                                                     \
    template <class T, class U> KOKKOS_FUNCTION auto operator()(T a, U b) const { \
      return expression;                                                          \
    }                                                                             \
  };                                                                              \
  }                                                                               \
  template <class A, class B>                                                     \
    requires detail::HeapOperands<A, B>                                           \
  auto name(const A& a, const B& b) {                                             \
    return detail::apply<ops::Op>(a, b);                                          \
  }                                                                               \
  template <class A, class B>                                                     \
    requires detail::StackOperands<A, B>                                          \
  KOKKOS_FUNCTION auto name(const A& a, const B& b) {                             \
    return detail::apply<ops::Op>(a, b);                                          \
  }

/// Each applies C++'s operator, or pow, to every pair of elements. The operands are two arrays of
/// equal shape, or an array and a scalar.
SQUALL_BINARY(operator+, Add, a + b)
SQUALL_BINARY(operator-, Subtract, a - b)
SQUALL_BINARY(operator*, Multiply, (a * b))
SQUALL_BINARY(operator/, Divide, a / b)
SQUALL_BINARY(operator<, Less, a < b)
SQUALL_BINARY(operator>, Greater, a > b)
SQUALL_BINARY(operator<=, AtMost, a <= b)
SQUALL_BINARY(operator>=, AtLeast, a >= b)
SQUALL_BINARY(operator==, Equal, a == b)
SQUALL_BINARY(operator!=, Unequal, a != b)
SQUALL_BINARY(operator&&, And, (a && b))
SQUALL_BINARY(operator||, Or, a || b)
SQUALL_BINARY(pow, Pow, Kokkos::pow(a, b))

/// Each applies the operator or the function of that name to every element.
SQUALL_UNARY(operator!, Not, !a)
SQUALL_UNARY(operator+, Plus, +a)
SQUALL_UNARY(operator-, Minus, -a)
SQUALL_UNARY(abs, Abs, detail::magnitude(a))
SQUALL_UNARY(sqrt, Sqrt, Kokkos::sqrt(a))
SQUALL_UNARY(cbrt, Cbrt, Kokkos::cbrt(a))
SQUALL_UNARY(sin, Sin, Kokkos::sin(a))
SQUALL_UNARY(cos, Cos, Kokkos::cos(a))
SQUALL_UNARY(tan, Tan, Kokkos::tan(a))
SQUALL_UNARY(asin, Asin, Kokkos::asin(a))
SQUALL_UNARY(acos, Acos, Kokkos::acos(a))
SQUALL_UNARY(atan, Atan, Kokkos::atan(a))
SQUALL_UNARY(exp, Exp, Kokkos::exp(a))
SQUALL_UNARY(log, Log, Kokkos::log(a))
SQUALL_UNARY(log10, Log10, Kokkos::log10(a))
SQUALL_UNARY(log2, Log2, Kokkos::log2(a))
SQUALL_UNARY(floor, Floor, Kokkos::floor(a))
SQUALL_UNARY(ceil, Ceil, Kokkos::ceil(a))
SQUALL_UNARY(round, Round, Kokkos::round(a))
SQUALL_UNARY(isnan, Isnan, Kokkos::isnan(a))
SQUALL_UNARY(isinf, Isinf, Kokkos::isinf(a))

#undef SQUALL_UNARY
#undef SQUALL_BINARY

}  // namespace squall::componentwise
