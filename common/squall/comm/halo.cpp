#include <squall/comm/halo.hpp>

#include <squall/timer/timer.hpp>

namespace squall {

HaloExchange::HaloExchange(Communicator comm, HaloPath path, MPI_Datatype type, int value_bytes,
                           Side outgoing, Side incoming)
    : comm_(std::move(comm)),
      staged_(path == HaloPath::staged),
      type_(type),
      value_bytes_(value_bytes),
      outgoing_(std::move(outgoing)),
      incoming_(std::move(incoming)),
      requests_(outgoing_.messages.size() + incoming_.messages.size()) {
  for (Side* const side : {&outgoing_, &incoming_}) {
    for (const HaloMessage& message : side->messages) {
      require(message.part.first >= 0 &&
                  message.part.end() * value_bytes <= static_cast<Index>(side->device.size()),
              "the halo message of rank ", message.rank, " lies outside its buffer");
    }
    if (staged_ && !requests_.empty()) {
      side->host =
          decltype(side->host)(uninitialized("squall::halo::staging"), side->device.size());
    }
  }
}

std::vector<HaloMessage> HaloExchange::both_sides(const AxisSplit& axis, std::size_t half,
                                                  int tag_before, int tag_after) {
  const auto size = static_cast<Index>(half);
  std::vector<HaloMessage> messages;
  if (axis.has_rank_before()) messages.push_back({axis.before, tag_before, {0, size}});
  if (axis.has_rank_after()) messages.push_back({axis.after, tag_after, {size, size}});
  return messages;
}

char* HaloExchange::address(const Side& side, const HaloMessage& message) const {
  return (staged_ ? side.host.data() : side.device.data()) + message.part.first * value_bytes_;
}

void HaloExchange::start(const DefaultExec& exec) {
  if (requests_.empty()) return;
  if (staged_) Kokkos::deep_copy(exec, outgoing_.host, outgoing_.device);
  static const std::string label = "squall::halo::start";
  exec.fence(label);
  MPI_Request* request = requests_.data();
  for (const HaloMessage& m : incoming_.messages) {
    check_mpi(MPI_Irecv(address(incoming_, m), mpi_count(m.part.size), type_, m.rank, m.tag,
                        comm_.get(), request++),
              "MPI_Irecv");
  }
  for (const HaloMessage& m : outgoing_.messages) {
    check_mpi(MPI_Isend(address(outgoing_, m), mpi_count(m.part.size), type_, m.rank, m.tag,
                        comm_.get(), request++),
              "MPI_Isend");
  }
}

void HaloExchange::finish(const DefaultExec& exec) {
  if (requests_.empty()) return;
  {
    const ScopedTimer timer("halo wait", Fence::no);
    const Communicator::Waiting waiting(comm_);
    check_mpi(
        MPI_Waitall(static_cast<int>(requests_.size()), requests_.data(), MPI_STATUSES_IGNORE),
        "MPI_Waitall");
  }
  if (!staged_) return;
  // What no message has filled must stay as it is. Parts that adjoin go in one copy.
  for (auto m = incoming_.messages.begin(); m != incoming_.messages.end();) {
    std::pair<Index, Index> bytes{m->part.first * value_bytes_, m->part.first * value_bytes_};
    for (; m != incoming_.messages.end() && m->part.first * value_bytes_ == bytes.second; ++m)
      bytes.second = m->part.end() * value_bytes_;
    Kokkos::deep_copy(exec, Kokkos::subview(incoming_.device, bytes),
                      Kokkos::subview(incoming_.host, bytes));
  }
}

}  // namespace squall
