#pragma once

// A pack of four doubles with the interface of Kokkos's simd type. That type has a single lane in
// many builds, where a mistake with lanes would not show.

#include <Kokkos_SIMD.hpp>

namespace Kokkos::Experimental {

template <class T> struct FourLanes {
  T lanes[4];

  KOKKOS_FUNCTION FourLanes(T value = {}) : lanes{value, value, value, value} {}
  KOKKOS_FUNCTION static constexpr std::size_t size() { return 4; }
  KOKKOS_FUNCTION T operator[](std::size_t lane) const { return lanes[lane]; }

  template <class Operation>
  KOKKOS_FUNCTION static auto each(FourLanes a, FourLanes b, Operation operation) {
    FourLanes<decltype(operation(T{}, T{}))> result;
    for (int n = 0; n < 4; ++n) result.lanes[n] = operation(a.lanes[n], b.lanes[n]);
    return result;
  }

#define SQUALL_EACH_LANE(op)                                          \
  KOKKOS_FUNCTION friend auto operator op(FourLanes a, FourLanes b) { \
    return each(a, b, [](T x, T y) { return x op y; });               \
  }
  SQUALL_EACH_LANE(+)
  SQUALL_EACH_LANE(-)
  SQUALL_EACH_LANE(*)
  SQUALL_EACH_LANE(/)
  SQUALL_EACH_LANE(<)
  SQUALL_EACH_LANE(>)
  SQUALL_EACH_LANE(<=)
  SQUALL_EACH_LANE(>=)
#undef SQUALL_EACH_LANE
};

using FourDoubles = FourLanes<double>;
using FourBools = FourLanes<bool>;

KOKKOS_INLINE_FUNCTION FourDoubles condition(FourBools mask, FourDoubles yes, FourDoubles no) {
  for (int n = 0; n < 4; ++n) no.lanes[n] = mask[n] ? yes[n] : no[n];
  return no;
}
KOKKOS_INLINE_FUNCTION bool all_of(FourBools m) { return m[0] && m[1] && m[2] && m[3]; }
KOKKOS_INLINE_FUNCTION bool any_of(FourBools m) { return m[0] || m[1] || m[2] || m[3]; }

}  // namespace Kokkos::Experimental

namespace Kokkos {
KOKKOS_INLINE_FUNCTION auto max(Experimental::FourDoubles a, Experimental::FourDoubles b) {
  return condition(a < b, b, a);
}
KOKKOS_INLINE_FUNCTION auto min(Experimental::FourDoubles a, Experimental::FourDoubles b) {
  return condition(a < b, a, b);
}
}  // namespace Kokkos
