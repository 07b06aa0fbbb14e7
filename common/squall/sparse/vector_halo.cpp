#include <squall/sparse/vector_halo.hpp>

#include <squall/array/transfer.hpp>
#include <squall/sparse/detail/each.hpp>

namespace squall::sparse {
namespace {

/// Several messages for one rank are told apart by their order.
std::vector<HaloMessage> messages(const std::vector<Neighbour>& neighbours) {
  std::vector<HaloMessage> list;
  list.reserve(neighbours.size());
  for (const auto& [rank, part] : neighbours) {
    const bool is_further = !list.empty() && list.back().rank == rank;
    list.push_back({rank, is_further ? list.back().tag + 1 : 0, part});
  }
  return list;
}

}  // namespace

VectorHalo::VectorHalo(const HaloLists& lists, const Communicator& comm, HaloPath path)
    : size_(lists.ghost_count()),
      sent_(to_device("squall::sparse::sent", lists.sent)),
      outgoing_(uninitialized("squall::sparse::halo::outgoing"), sent_.size()),
      // Only the size of the incoming buffer matters, since each exchange is given another.
      exchange_(comm, path, outgoing_, messages(lists.destinations),
                Array<double*>(uninitialized("squall::sparse::halo::incoming"), size_),
                messages(lists.sources)) {}

void VectorHalo::receive_into(double* ghosts) {
  if (size_ > 0) exchange_.receive_into(Array<double*>(ghosts, size_));
}

void VectorHalo::pack(const DefaultExec& exec, const double* x) const {
  static const std::string label = "squall::sparse::halo::pack";
  each(exec, label, std::ssize(sent_), Gather<double>{outgoing_.data(), x, sent_.data()});
}

}  // namespace squall::sparse
