#include <squall/sparse/distributed_matrix.hpp>

#include <squall/launch/launch.hpp>
#include <squall/runtime/table.hpp>
#include <squall/sparse/variants.hpp>

namespace squall::sparse {
namespace {

/// to(n) = from(indices(n))
struct Gather {
  Array<double*> to;
  Array<const double*> from;
  Array<const int*> indices;
  KOKKOS_FUNCTION void operator()(Index n) const { to(n) = from(indices(n)); }
};

std::vector<HaloMessage> messages(const std::vector<Neighbour>& neighbours) {
  std::vector<HaloMessage> list;
  list.reserve(neighbours.size());
  for (const Neighbour& neighbour : neighbours) list.push_back({neighbour.rank, 0, neighbour.part});
  return list;
}

}  // namespace

DistributedMatrix::DistributedMatrix(const DeviceMatrix& matrix, const std::string& variant,
                                     const Communicator& comm, HaloPath path,
                                     const DefaultExec& exec)
    : exec_(exec), rows_(matrix.own) {
  const auto make = find_entry(variants(), variant, "kernel variant").make;
  const Ghosts ghosts = find_ghosts(matrix, comm);
  columns_ = ghosts.own;
  ghosts_ = std::ssize(ghosts.columns);
  comm.all_succeed([&] {
    sent_ = to_device("squall::sparse::sent", ghosts.sent);
    outgoing_ = Array<double*>(uninitialized("squall::sparse::halo::outgoing"), sent_.size());
    // Only its size matters: apply() has the ghosts arrive in x itself.
    const Array<double*> incoming(uninitialized("squall::sparse::halo::incoming"), ghosts_);
    halo_ = std::make_unique<HaloExchange>(comm, path, outgoing_, messages(ghosts.destinations),
                                           incoming, messages(ghosts.sources));
    format_ = make({matrix, ghosts, exec});
  });
}

void DistributedMatrix::apply(const Array<double*>& x, const Array<double*>& y) {
  require(static_cast<Index>(x.size()) == x_size() && static_cast<Index>(y.size()) == rows_.size,
          "this rank's x must have ", x_size(), " entries and its y ", rows_.size, ", not ",
          x.size(), " and ", y.size());
  require(y.size() == 0 || x.data() != y.data(), "x and y must be different arrays");
  if (ghosts_ > 0) halo_->receive_into(Array<double*>(x.data() + columns_.size, ghosts_));
  static const std::string label = "squall::sparse::halo::pack";
  halo_->overlap(
      exec_,
      [&](const DefaultExec& on) {
        if (sent_.size() > 0) parallel_for(on, label, sent_.size(), Gather{outgoing_, x, sent_});
      },
      [&](const DefaultExec& on) { format_->multiply(on, Part::interior, x.data(), y.data()); },
      [&](const DefaultExec& on) { format_->multiply(on, Part::boundary, x.data(), y.data()); });
}

std::string DistributedMatrix::description() const { return format_->description(); }

double DistributedMatrix::bytes() const {
  return format_->bytes() + 8 * static_cast<double>(x_size() + rows_.size);
}

}  // namespace squall::sparse
