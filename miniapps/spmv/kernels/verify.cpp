// These kernels share nothing with those that they check. Each takes a plain compressed row, and
// carries the rounding errors of its sum along, which gives about twice the precision of a double.

#include <spmv/verify.hpp>

#include <squall/array/transfer.hpp>
#include <squall/launch/launch.hpp>
#include <squall/sparse/ghosts.hpp>

#include <cfloat>
#include <cmath>

namespace squall::spmv {
namespace checking {

using sparse::CompressedRows;

struct RowSum {
  double sum = 0;
  double error = 0;      ///< what the sum lacks
  double magnitude = 0;  ///< of the terms whose entries are finite

  KOKKOS_FORCEINLINE_FUNCTION void add(double entry, double x) {
    const double term = entry * x;
    const double next = sum + term;
    const double taken = next - sum;
    error += ((sum - (next - taken)) + (term - taken)) + Kokkos::fma(entry, x, -term);
    sum = next;
    magnitude += Kokkos::abs(entry) <= DBL_MAX ? Kokkos::abs(term) : 0;
  }
};

/// The error of a row of y, as a share of its rounding bound.
struct ShareOfBound {
  CompressedRows a;
  const double* y;

  KOKKOS_FUNCTION RowSum sum_of(Index row, double scale) const {
    RowSum all;
    for (Index n = a.starts[row]; n < a.starts[row + 1]; ++n)
      all.add(a.values[n], scale * x_at(a.columns[n]));
    return all;
  }

  KOKKOS_FUNCTION double operator()(Index row) const {
    double scale = 1;
    RowSum all = sum_of(row, scale);
    if (all.magnitude > 0x1p1000) all = sum_of(row, scale = 0x1p-64);
    const double found = scale * y[row];
    // Where a partial sum can overflow, the order of the terms decides what comes of it.
    if (all.magnitude > scale * DBL_MAX && !Kokkos::isfinite(found)) return 0;
    if (!Kokkos::isfinite(all.sum) || !Kokkos::isfinite(found))
      return found == all.sum || (Kokkos::isnan(found) && Kokkos::isnan(all.sum)) ? 0 : INFINITY;
    const auto terms = static_cast<double>(a.starts[row + 1] - a.starts[row] + 1);
    return Kokkos::abs((found - all.sum) - all.error) /
           (terms * (all.magnitude * DBL_EPSILON + DBL_TRUE_MIN));
  }
};

struct Squares {
  double of_b = 0;
  double of_residual = 0;
  double of_bound = 0;

  KOKKOS_FUNCTION void operator+=(const Squares& other) {
    of_b += other.of_b;
    of_residual += other.of_residual;
    of_bound += other.of_bound;
  }
};

struct Residual {
  CompressedRows a;
  sparse::Layout layout;
  const double* b;
  const double* x;
  const double* ghosts;
  RowScale scale;
  double unit = 1;  ///< In this unit, no square leaves the range of a double.

  KOKKOS_FUNCTION double divisor(Index row) const {
    for (Index n = a.starts[row]; scale == RowScale::diagonal && n < a.starts[row + 1]; ++n) {
      if (a.columns[n] == a.own.first + row) return a.values[n];
    }
    return 1;
  }

  KOKKOS_FUNCTION void operator()(Index row, Squares& squares) const {
    RowSum rest;
    rest.add(b[row], 1);
    for (Index n = a.starts[row]; n < a.starts[row + 1]; ++n) {
      const int place = layout.place(a.columns[n]);
      rest.add(-a.values[n], place < layout.own.size ? x[place] : ghosts[place - layout.own.size]);
    }
    const auto terms = static_cast<double>(a.starts[row + 1] - a.starts[row] + 2);
    const double by = divisor(row);
    const auto squared = [&](double value) { return (value / by / unit) * (value / by / unit); };
    const double rounding = terms * DBL_EPSILON;
    squares += {squared(b[row]), squared(rest.sum + rest.error),
                squared(rest.magnitude) * rounding * rounding};
  }
};

template <class Term> double largest(const std::string& label, Index count, const Term& term) {
  double found = 0;
  parallel_reduce(
      label, count,
      KOKKOS_LAMBDA(Index n, double& most) {
        const double value = term(n);
        if (!(value <= most)) most = Kokkos::isnan(value) ? INFINITY : value;
      },
      Kokkos::Max<double, Kokkos::HostSpace>(found));
  return std::max(found, 0.0);
}

}  // namespace checking

Check verify_rows(const DeviceMatrix& matrix, const DeviceValues& y, const Communicator& comm) {
  const checking::ShareOfBound share{matrix.rows(), y.data()};
  const double worst =
      comm.max(checking::largest("squall::spmv::verify_rows", matrix.own.size, share));
  if (worst <= 1) return Check::at_most("rows", worst, 1);
  const Index to_the_end = matrix.shape.rows - matrix.own.first;
  const double from_the_end = comm.max(checking::largest(
      "squall::spmv::first_wrong_row", matrix.own.size, KOKKOS_LAMBDA(Index row) {
        return share(row) <= 1 ? 0.0 : static_cast<double>(to_the_end - row);
      }));
  const Index first_wrong = matrix.shape.rows - static_cast<Index>(from_the_end);
  return Check::at_most("rows", worst, 1,
                        text("the first wrong row is ", first_wrong / matrix.shape.parts + 1));
}

Check verify_residual(const DeviceMatrix& matrix, const DeviceValues& b, const DeviceValues& x,
                      double claimed, const Communicator& comm, RowScale scale) {
  const sparse::Ghosts ghosts = sparse::find_ghosts(matrix, comm);
  const Array<Index*> columns = to_device("squall::spmv::ghost_columns", ghosts.columns);
  const DeviceValues theirs = from_host(ghosts_of(x, ghosts, comm));
  checking::Residual residual{matrix.rows(), ghosts.layout(), b.data(),
                              x.data(),      theirs.data(),   scale};
  residual.layout.ghosts = columns.data();
  residual.unit = std::max(
      DBL_MIN, comm.max(checking::largest(
                   "squall::spmv::residual_unit", matrix.own.size, KOKKOS_LAMBDA(Index row) {
                     return Kokkos::abs(residual.b[row]) / residual.divisor(row);
                   })));
  checking::Squares squares;
  Kokkos::parallel_reduce("squall::spmv::verify_residual",
                          Kokkos::RangePolicy<Kokkos::IndexType<Index>>(0, matrix.own.size),
                          residual, squares);
  squares = comm.all_reduce(squares);
  const double of_b = std::max(squares.of_b, 1.0);
  const double found = std::sqrt(squares.of_residual / of_b);
  return Check::at_most(scale == RowScale::diagonal ? "scaled_residual" : "residual",
                        found - claimed, std::sqrt(squares.of_bound / of_b) + 1e-6 * claimed,
                        text("the check finds the residual ", found));
}

double distance_from_usual_x(const DeviceMatrix& matrix, const DeviceValues& x,
                             const Communicator& comm) {
  const double* const values = x.data();
  const Index first = matrix.own.first;
  return comm.max(checking::largest(
      "squall::spmv::solution_error", matrix.own.size,
      KOKKOS_LAMBDA(Index n) { return Kokkos::abs(values[n] - x_at(first + n)); }));
}

double largest_magnitude(const DeviceValues& vector, const Communicator& comm) {
  const double* const values = vector.data();
  return comm.max(checking::largest(
      "squall::spmv::largest", vector.count,
      KOKKOS_LAMBDA(Index n) { return Kokkos::abs(values[n]); }));
}

}  // namespace squall::spmv
