#pragma once

#include <squall/squall.hpp>

namespace squall::lesson {

/// Number the elements of `a` so that the fastest loop walks along memory.
inline void number_in_loop_order(const Array_F<int**>& a) {
  const auto outer = static_cast<int>(a.extent(0));
  const auto inner = static_cast<int>(a.extent(1));
  parallel_for_F(
      "lesson::number", Bounds_F<2>(outer, inner),
      KOKKOS_LAMBDA(int slow, int fast) { a(slow, fast) = (slow - 1) * inner + fast - 1; });
}

}  // namespace squall::lesson
