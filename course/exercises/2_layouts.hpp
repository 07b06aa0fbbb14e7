#pragma once

#include <squall/squall.hpp>

namespace squall::lesson {

/// Add 1 to each element of `a`, so that the last loop walks along memory. `a` is like an
/// Array_F<double**>: a(i, j) has i from 1 to ni and j from 1 to nj.
template <class Exec, class Grid> void add_one(const Exec& exec, const Grid& a) {
  const int ni = a.extent_int(0);
  const int nj = a.extent_int(1);
  parallel_for_F(
      exec, "lesson::add_one", Bounds_F<2>(ni, nj), KOKKOS_LAMBDA(int i, int j) { a(i, j) += 1; });
}

}  // namespace squall::lesson
