#pragma once

#include <squall/sparse/format.hpp>
#include <squall/sparse/operator.hpp>
#include <squall/sparse/vector_halo.hpp>

namespace squall::sparse {

/// A matrix whose rows are spread over ranks, on their devices and ready to multiply.
class DistributedMatrix : public LinearOperator {
public:
  /// Collective. `variant` names one of variants(). The kernels will be queued on `exec`.
  DistributedMatrix(const DeviceMatrix& matrix, const std::string& variant,
                    const Communicator& comm, HaloPath path,
                    const DefaultExec& exec = DefaultExec());

  /// The entries of y that this rank holds.
  Interval rows() const override { return rows_; }
  /// The entries of x that this rank holds. For a real square matrix they are the same.
  Interval columns() const { return columns_; }
  /// The length of this rank's x: columns().size, and room for the ghosts after them.
  Index x_size() const override { return columns_.size + halo_->size(); }

  /// Collective. Queues y = A x, and allocates nothing. The caller sets its own entries of x, and
  /// this fills in the ghosts. Rows that need none are multiplied while they are on their way.
  void apply(const Array<double*>& x, const Array<double*>& y) override;

  /// As for any LinearOperator.
  std::string description() const override;
  double bytes() const override;

private:
  DefaultExec exec_;
  Interval rows_;
  Interval columns_;
  std::unique_ptr<VectorHalo> halo_;
  std::unique_ptr<Format> format_;
};

}  // namespace squall::sparse
