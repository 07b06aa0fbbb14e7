#pragma once

// The two things that conjugate gradients apply to a vector.

#include <squall/array/array.hpp>
#include <squall/comm/decomposition.hpp>

#include <memory>
#include <string>

namespace squall::sparse {

/// A matrix whose rows are spread over ranks, in any format.
class LinearOperator {
public:
  virtual ~LinearOperator() = default;

  /// The entries of y that this rank holds.
  virtual Interval rows() const = 0;
  /// The length of this rank's x, which may have room for ghosts after its own entries.
  virtual Index x_size() const = 0;
  /// For a format that orders its vectors in its own way, where each row's entry is. Otherwise it
  /// is empty.
  virtual Array<const int*> places() const { return {}; }
  /// Collective. Queues y = A x, and allocates nothing.
  virtual void apply(const Array<double*>& x, const Array<double*>& y) = 0;
  /// The format, in words.
  virtual std::string description() const = 0;
  /// The least that one product moves on this rank: the format once, x once and y once.
  virtual double bytes() const = 0;
};

/// An approximate inverse of a matrix, which must be symmetric and positive definite.
class Preconditioner {
public:
  virtual ~Preconditioner() = default;

  /// Collective. Queues z = M r, and allocates nothing. z is as long as the matrix's x.
  virtual void apply(const Array<const double*>& r, const Array<double*>& z) = 0;
  /// The arithmetic of one application on this rank, as the textbook would count it.
  virtual double flops() const = 0;
  /// The least that it moves.
  virtual double bytes() const = 0;
};

/// A matrix with its preconditioner. All their vectors are in the order of the matrix's places().
struct LinearSystem {
  std::shared_ptr<LinearOperator> matrix;
  /// If it is null, the preconditioner is Jacobi's, which divides by the diagonal.
  std::shared_ptr<Preconditioner> preconditioner;
  Array<const double*> diagonal;
};

/// Queues a copy of this rank's entries from the order of the rows into that of the matrix.
void to_places(const LinearOperator& matrix, const double* from, double* to,
               const DefaultExec& exec = DefaultExec());
/// The other way.
void to_rows(const LinearOperator& matrix, const double* from, double* to,
             const DefaultExec& exec = DefaultExec());

}  // namespace squall::sparse
