#pragma once

// A plain reduction. Kokkos gives each thread a partial sum of its own, and adds those up at the
// end.

#include <squaresum/kernels/terms.hpp>

namespace squall::squaresum {

template <class Squares> struct AddSquare {
  Squares square;
  KOKKOS_FUNCTION void operator()(Index n, typename Squares::Sum& partial) const {
    partial += square(n);
  }
};

struct ReferenceSum {
  template <class Squares> static auto sum(const DefaultExec& exec, const Squares& squares) {
    typename Squares::Sum sum{};
    Kokkos::parallel_reduce("squall::squaresum::reference",
                            Kokkos::RangePolicy<Kokkos::IndexType<Index>>(exec, 0, squares.count()),
                            AddSquare<Squares>{squares}, sum);
    return sum;
  }
};

}  // namespace squall::squaresum
