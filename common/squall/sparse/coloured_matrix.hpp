#pragma once

#include <squall/sparse/detail/coloured/slices.hpp>
#include <squall/sparse/operator.hpp>
#include <squall/sparse/vector_halo.hpp>

namespace squall::sparse {

/// A matrix in the format that Gauss-Seidel needs. Its rows, and the entries of its vectors, are
/// sorted by colour. The vectors need no room for ghosts.
class ColouredMatrix : public LinearOperator {
public:
  /// Collective. `coarse_rows` are those that go to a coarser level, if there is one.
  ColouredMatrix(const LocalRows& matrix, const Array<const int*>& coarse_rows,
                 const Communicator& comm, HaloPath path, const DefaultExec& exec = DefaultExec());

  /// As for any LinearOperator.
  Interval rows() const override { return rows_; }
  Index x_size() const override { return rows_.size; }
  Array<const int*> places() const override { return format_.places; }
  void apply(const Array<double*>& x, const Array<double*>& y) override;
  std::string description() const override;
  double bytes() const override;

  /// It may be changed, and the product and the smoother then use the new values.
  const Array<double*>& diagonal() const { return format_.diagonal; }
  /// How many colours this rank's rows have.
  Index colours() const { return std::ssize(format_.colours); }

  /// The library's side of it.
  const coloured::SlicedRows& format() const { return format_; }
  /// Likewise the messages, which send places and not rows.
  const HaloLists& halo_lists() const { return lists_; }

private:
  DefaultExec exec_;
  Interval rows_;
  coloured::SlicedRows format_;
  HaloLists lists_;
  Array<double*> ghosts_;
  std::unique_ptr<VectorHalo> halo_;
};

}  // namespace squall::sparse
