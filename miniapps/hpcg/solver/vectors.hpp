#pragma once

#include <hpcg/solver/system.hpp>

#include <squall/launch/launch.hpp>
#include <squall/math/digest.hpp>
#include <squall/math/random.hpp>
#include <squall/math/reproducible_sum.hpp>

namespace squall::hpcg {

template <class Value> struct Update {
  const int* places;
  double* x;
  Value value;

  KOKKOS_FUNCTION void operator()(Index row) const {
    double& entry = x[places != nullptr ? places[row] : row];
    entry = value(row, entry);
  }
};

/// Makes and measures vectors that are in the order of one matrix. All of it is collective.
struct Vectors {
  const sparse::LinearOperator& matrix;
  Geometry geometry;
  Communicator comm;

  /// With room for the ghosts.
  Array<double*> zeros() const { return of_size(matrix.x_size()); }
  /// Without, as b and y are.
  Array<double*> own(const Array<double*>& x) const {
    return Array<double*>(x.data(), geometry.rows());
  }

  /// Sets the entry of each row to `value(row, entry)`.
  template <class Value> void update(const Array<double*>& x, const Value& value) const {
    parallel_for("squall::hpcg::update", geometry.rows(),
                 Update<Value>{matrix.places().data(), x.data(), value});
  }

  Array<double*> right_side() const;
  /// Its entries lie between 1 and 2, and depend only on the seed and on their points.
  Array<double*> random(int seed) const;
  /// A copy of the own entries, in the order of the rows.
  Array<double*> in_rows(const Array<double*>& x) const;

  double dot(const Array<double*>& x, const Array<double*>& y) const {
    return comm.all_reduce(sum_of_products(own(x), own(y))).value();
  }
  /// It does not depend on the matrix's order.
  std::uint64_t digest(const Array<double*>& x) const;

  Array<double*> of_size(Index size) const {
    Array<double*> x;
    comm.all_succeed([&] { x = Array<double*>("squall::hpcg::vector", size); });
    return x;
  }
};

}  // namespace squall::hpcg
