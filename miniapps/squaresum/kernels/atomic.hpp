#pragma once

// One atomic addition for each term. It is correct, but every thread queues for one address.

#include <squaresum/kernels/terms.hpp>

#include <squall/array/transfer.hpp>
#include <squall/launch/launch.hpp>

namespace squall::squaresum {

template <class Squares> struct AddSquareAtomically {
  Squares square;
  Array<typename Squares::Sum*> sum;
  KOKKOS_FUNCTION void operator()(Index n) const { Squares::add_atomically(sum(0), square(n)); }
};

struct AtomicSum {
  template <class Squares> static auto sum(const DefaultExec& exec, const Squares& squares) {
    const Array<typename Squares::Sum*> sum(Kokkos::view_alloc(exec, "squall::squaresum::sum"), 1);
    parallel_for(exec, "squall::squaresum::atomic", squares.count(),
                 AddSquareAtomically<Squares>{squares, sum});
    return to_vector(sum)[0];
  }
};

}  // namespace squall::squaresum
