#pragma once

#include <squall/array/stack_array.hpp>

namespace squall::detail {

/// A stack array in the style of `Model`, with bounds that start where that style does.
template <class Model, int... Extents>
using Like = typename Model::template with_extents<Extents...>;

/// Indexes a stack matrix from 0, whatever its bounds. A vector is one column.
template <class A> KOKKOS_FUNCTION auto& at(A& a, int i, int j) {
  if constexpr (A::rank == 1) {
    return a.data()[i];
  } else {
    return a.data()[A::is_fstyle ? j * A::extent(0) + i : i * A::extent(1) + j];
  }
}

template <class A>
concept Matrix = is_SArray<A> && A::rank == 2;

}  // namespace squall::detail

namespace squall::intrinsics {

/// A stack matrix with its two indices exchanged.
template <detail::Matrix A> KOKKOS_FUNCTION auto transpose(const A& a) {
  constexpr int rows = A::extent(0);
  constexpr int columns = A::extent(1);
  detail::Like<A, columns, rows> result;
  for (int i = 0; i < rows; ++i) {
    for (int j = 0; j < columns; ++j) detail::at(result, j, i) = detail::at(a, i, j);
  }
  return result;
}

/// A matrix times a matrix or a vector, where the first index is the row. The result has the type
/// of a product of two elements.
template <detail::Matrix A, class B>
  requires(is_SArray<B> && B::rank <= 2)
KOKKOS_FUNCTION auto matmul_rc(const A& a, const B& b) {
  static_assert(A::extent(1) == B::extent(0), "the inner extents differ");
  constexpr int rows = A::extent(0);
  constexpr int inner = A::extent(1);
  constexpr int columns = B::rank == 1 ? 1 : B::extent(B::rank - 1);
  using Product = typename A::template with_value_type<decltype(*a.data() * *b.data())>;
  std::conditional_t<B::rank == 1, detail::Like<Product, rows>,
                     detail::Like<Product, rows, columns>>
      result{};
  for (int i = 0; i < rows; ++i) {
    for (int j = 0; j < columns; ++j) {
      for (int k = 0; k < inner; ++k)
        detail::at(result, i, j) += detail::at(a, i, k) * detail::at(b, k, j);
    }
  }
  return result;
}

/// The same, where the first index is the column.
template <detail::Matrix A, class B>
  requires(is_SArray<B> && B::rank <= 2)
KOKKOS_FUNCTION auto matmul_cr(const A& a, const B& b) {
  if constexpr (B::rank == 1) {
    return matmul_rc(transpose(a), b);
  } else {
    return matmul_rc(b, a);
  }
}

/// The inverse, by Gauss-Jordan elimination with partial pivoting. Not finite if there is none.
template <detail::Matrix A> KOKKOS_FUNCTION A matinv(A a) {
  using detail::at;
  static_assert(A::extent(0) == A::extent(1), "the matrix is not square");
  static_assert(std::is_floating_point_v<typename A::value_type>);
  constexpr int n = A::extent(0);
  A inverse{};
  for (int i = 0; i < n; ++i) at(inverse, i, i) = 1;

  for (int k = 0; k < n; ++k) {
    int pivot = k;
    for (int i = k + 1; i < n; ++i) {
      if (Kokkos::abs(at(a, i, k)) > Kokkos::abs(at(a, pivot, k))) pivot = i;
    }
    const auto scale = 1 / at(a, pivot, k);
    for (int j = 0; j < n; ++j) {
      Kokkos::kokkos_swap(at(a, k, j), at(a, pivot, j));
      Kokkos::kokkos_swap(at(inverse, k, j), at(inverse, pivot, j));
      at(a, k, j) *= scale;
      at(inverse, k, j) *= scale;
    }
    for (int i = 0; i < n; ++i) {
      if (i == k) continue;
      const auto factor = at(a, i, k);
      for (int j = 0; j < n; ++j) {
        at(a, i, j) -= factor * at(a, k, j);
        at(inverse, i, j) -= factor * at(inverse, k, j);
      }
    }
  }
  return inverse;
}

}  // namespace squall::intrinsics
