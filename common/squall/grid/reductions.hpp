#pragma once

// Reductions of `term(indices...)` over every rank's bounds. They are collective, and their bits do
// not depend on the split.

#include <squall/grid/grid.hpp>
#include <squall/launch/launch.hpp>
#include <squall/math/reproducible_sum.hpp>

namespace squall {
namespace detail {

template <class Term, class Axes> struct AddTerm;

template <class Term, std::size_t... D> struct AddTerm<Term, std::index_sequence<D...>> {
  Term term;

  KOKKOS_FUNCTION void operator()(Repeat<Index, D>... indices, ReproducibleSum& sum) const {
    sum.add(term(indices...));
  }
};

template <class Term, class Axes> struct KeepLargest;

template <class Term, std::size_t... D> struct KeepLargest<Term, std::index_sequence<D...>> {
  Term term;
  double sign;

  KOKKOS_FUNCTION void operator()(Repeat<Index, D>... indices, double& largest) const {
    const double value = sign * term(indices...);
    if (!(value <= largest)) largest = Kokkos::isnan(value) ? INFINITY : value;
  }
};

template <int N, class Term>
double global_extreme(const Grid& grid, const Bounds<N>& bounds, const Term& term, double sign,
                      const DefaultExec& exec) {
  double largest = 0;
  parallel_reduce(exec, "squall::grid::extreme", bounds,
                  KeepLargest<Term, std::make_index_sequence<N>>{term, sign},
                  Kokkos::Max<double, Kokkos::HostSpace>(largest));
  return sign * grid.comm().max(largest) + 0.0;  // Zeros of both signs are one value.
}

}  // namespace detail

/// The sum.
template <int N, class Term>
double global_sum(const Grid& grid, const Bounds<N>& bounds, const Term& term,
                  const DefaultExec& exec = DefaultExec()) {
  ReproducibleSum sum;
  parallel_reduce(exec, "squall::grid::sum", bounds,
                  detail::AddTerm<Term, std::make_index_sequence<N>>{term}, sum);
  return grid.comm().all_reduce(sum).value();
}

/// The greatest term. A NaN makes it infinite, so that it cannot go unnoticed.
template <int N, class Term>
double global_max(const Grid& grid, const Bounds<N>& bounds, const Term& term,
                  const DefaultExec& exec = DefaultExec()) {
  return detail::global_extreme(grid, bounds, term, 1, exec);
}

/// The least term. A NaN makes it minus infinity.
template <int N, class Term>
double global_min(const Grid& grid, const Bounds<N>& bounds, const Term& term,
                  const DefaultExec& exec = DefaultExec()) {
  return detail::global_extreme(grid, bounds, term, -1, exec);
}

}  // namespace squall
