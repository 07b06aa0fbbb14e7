#pragma once

#include <squall/comm/halo.hpp>
#include <squall/sparse/format.hpp>

namespace squall::sparse {

/// A matrix whose rows are spread over ranks, on their devices and ready to multiply.
class DistributedMatrix {
public:
  /// Collective. `variant` names one of variants(). The kernels will be queued on `exec`.
  DistributedMatrix(const DeviceMatrix& matrix, const std::string& variant,
                    const Communicator& comm, HaloPath path,
                    const DefaultExec& exec = DefaultExec());

  /// The entries of y that this rank holds.
  Interval rows() const { return rows_; }
  /// The entries of x that this rank holds. For a real square matrix they are the same.
  Interval columns() const { return columns_; }
  /// The length of this rank's x: columns().size, and room for the ghosts after them.
  Index x_size() const { return columns_.size + ghosts_; }

  /// Collective. Queues y = A x, and allocates nothing. The caller sets its own entries of x, and
  /// this fills in the ghosts. Rows that need none are multiplied while they are on their way.
  void apply(const Array<double*>& x, const Array<double*>& y);

  /// The format, in words.
  std::string description() const;

  /// The least that one product moves on this rank: the format once, x once and y once.
  double bytes() const;

private:
  DefaultExec exec_;
  Interval rows_;
  Interval columns_;
  Index ghosts_ = 0;
  Array<const int*> sent_;
  Array<double*> outgoing_;
  std::unique_ptr<HaloExchange> halo_;
  std::unique_ptr<Format> format_;
};

}  // namespace squall::sparse
