#include <squall/sparse/distributed_matrix.hpp>

#include <squall/runtime/table.hpp>
#include <squall/sparse/variants.hpp>

namespace squall::sparse {

DistributedMatrix::DistributedMatrix(const DeviceMatrix& matrix, const std::string& variant,
                                     const Communicator& comm, HaloPath path,
                                     const DefaultExec& exec)
    : exec_(exec), rows_(matrix.own) {
  const auto make = find_entry(variants(), variant, "kernel variant").make;
  const Ghosts ghosts = find_ghosts(matrix, comm);
  columns_ = ghosts.own;
  comm.all_succeed([&] {
    halo_ = std::make_unique<VectorHalo>(ghosts, comm, path);
    format_ = make({matrix, ghosts, exec});
  });
}

void DistributedMatrix::apply(const Array<double*>& x, const Array<double*>& y) {
  require(static_cast<Index>(x.size()) == x_size() && static_cast<Index>(y.size()) == rows_.size,
          "this rank's x must have ", x_size(), " entries and its y ", rows_.size, ", not ",
          x.size(), " and ", y.size());
  require(y.size() == 0 || x.data() != y.data(), "x and y must be different arrays");
  halo_->overlap(
      exec_, x.data(), x.data() + columns_.size,
      [&](const DefaultExec& on) { format_->multiply(on, Part::interior, x.data(), y.data()); },
      [&](const DefaultExec& on) { format_->multiply(on, Part::boundary, x.data(), y.data()); });
}

std::string DistributedMatrix::description() const { return format_->description(); }

double DistributedMatrix::bytes() const {
  return format_->bytes() + 8 * static_cast<double>(x_size() + rows_.size);
}

}  // namespace squall::sparse
