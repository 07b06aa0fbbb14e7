#pragma once

#include <squall/sparse/detail/each.hpp>

namespace squall::sparse::coloured {

/// The entries in the columns of other ranks, as compressed rows. Few rows have any.
struct GhostRows {
  Array<int*> places;  ///< of those rows
  Array<Index*> starts;
  Array<int*> ghosts;
  Array<double*> values;

  /// Queues `use(row, place, sum)` for the product of each row with `x`, the ghosts' values.
  template <class Use>
  void multiply(const DefaultExec& exec, const double* x, const Use& use) const {
    static const std::string label = "squall::sparse::coloured::ghosts";
    each(exec, label, std::ssize(places),
         Kernel<Use>{places.data(), starts.data(), ghosts.data(), values.data(), x, use});
  }

  template <class Use> struct Kernel {
    const int* places;
    const Index* starts;
    const int* ghosts;
    const double* values;
    const double* x;
    Use use;

    KOKKOS_FUNCTION void operator()(Index row) const {
      const int place = places[row];
      const Index end = starts[row + 1];
      double sum = 0;
      SQUALL_UNROLL_BY(9)
      for (Index n = starts[row]; n < end; ++n) sum = Kokkos::fma(values[n], x[ghosts[n]], sum);
      use(row, place, sum);
    }
  };
};

/// Adds each such sum to a vector, or with a sign of -1 subtracts it.
struct AddTo {
  double* to;
  double sign = 1;
  KOKKOS_FUNCTION void operator()(Index /*row*/, int place, double sum) const {
    to[place] += sign * sum;
  }
};

}  // namespace squall::sparse::coloured
