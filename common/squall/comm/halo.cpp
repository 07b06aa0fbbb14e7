#include <squall/comm/halo.hpp>

#include <squall/comm/detail/duplicate.hpp>
#include <squall/comm/detail/held_messages.hpp>
#include <squall/runtime/detail/copy_stream.hpp>
#include <squall/timer/timer.hpp>

namespace squall {

namespace detail {

/// The messages of one direction, with tags that no other exchange has while these exist.
class TaggedMessages {
public:
  using Direction = Duplicate::Direction;

  TaggedMessages(Duplicate& comm, Direction direction, const std::vector<HaloMessage>& given)
      : TaggedMessages(comm, direction) {
    messages_.reserve(given.size());
    for (const auto& [rank, tag, part] : given)
      messages_.push_back({rank, comm.take_tag(direction, rank, tag), part});
  }
  TaggedMessages(const TaggedMessages&) = delete;
  TaggedMessages& operator=(const TaggedMessages&) = delete;
  ~TaggedMessages() {
    for (const HaloMessage& m : messages_) comm_.give_back_tag(direction_, m.rank, m.tag);
  }

  const std::vector<HaloMessage>& all() const { return messages_; }

private:
  TaggedMessages(Duplicate& comm, Direction direction) : comm_(comm), direction_(direction) {}

  Duplicate& comm_;
  Direction direction_;
  std::vector<HaloMessage> messages_;
};

}  // namespace detail

using detail::TaggedMessages;

/// The buffers and the persistent requests of an exchange that has messages.
class HaloExchange::Channel {
public:
  Channel(Communicator comm, HaloPath path, MPI_Datatype type, int value_bytes,
          const Side& outgoing, const Side& incoming)
      : comm_(std::move(comm)),
        is_staged_(path == HaloPath::staged),
        type_(type),
        value_bytes_(value_bytes),
        outgoing_(outgoing.device),
        incoming_(incoming.device),
        sends_(comm_.duplicate(), TaggedMessages::Direction::send, outgoing.messages),
        receives_(comm_.duplicate(), TaggedMessages::Direction::receive, incoming.messages),
        sent_(uninitialized("squall::halo::staging"), is_staged_ ? outgoing_.size() : 0),
        received_(uninitialized("squall::halo::staging"), is_staged_ ? incoming_.size() : 0) {}
  Channel(const Channel&) = delete;
  Channel& operator=(const Channel&) = delete;
  ~Channel() { free_requests(); }

  void move_incoming(std::span<char> device) {
    if (!is_staged_ && device.data() != incoming_.data()) free_requests();
    incoming_ = device;
  }

  void start(const DefaultExec& exec) {
    stream_.follow(exec);
    if (is_staged_) stream_.copy_to_host(sent_.data(), outgoing_.data(), sent_.size());
    detail::CopyStream::is_separate ? held_.hold() : post();
  }

  void finish(const DefaultExec& exec) {
    detail::HeldMessages::post_all();
    {
      const ScopedTimer timer("halo wait", Fence::no);
      const Communicator::Waiting waiting(comm_);
      check_mpi(MPI_Waitall(count(), requests_.data(), MPI_STATUSES_IGNORE), "MPI_Waitall");
    }
    if (!is_staged_) return;
    // What no message has filled must stay as it is. Parts that adjoin go in one copy.
    for (auto m = receives_.all().begin(); m != receives_.all().end();) {
      const Index first = m->part.first * value_bytes_;
      Index end = first;
      for (; m != receives_.all().end() && m->part.first * value_bytes_ == end; ++m)
        end = m->part.end() * value_bytes_;
      stream_.copy_to_device(incoming_.data() + first, received_.data() + first, end - first);
    }
    stream_.lead(exec);
  }

private:
  using Staging = Kokkos::View<char*, Kokkos::SharedHostPinnedSpace>;

  int count() const { return static_cast<int>(requests_.size()); }

  /// The receives wait too, since earlier kernels may still be reading their buffer.
  void post() {
    if (requests_.empty()) make_requests();
    stream_.wait();
    check_mpi(MPI_Startall(count(), requests_.data()), "MPI_Startall");
  }

  void make_requests() {
    requests_.reserve(receives_.all().size() + sends_.all().size());
    char* const in = is_staged_ ? received_.data() : incoming_.data();
    for (const HaloMessage& m : receives_.all()) {
      check_mpi(
          MPI_Recv_init(in + m.part.first * value_bytes_, mpi_count(m.part.size), type_, m.rank,
                        m.tag, comm_.duplicate().get(), &requests_.emplace_back(MPI_REQUEST_NULL)),
          "MPI_Recv_init");
    }
    const char* const out = is_staged_ ? sent_.data() : outgoing_.data();
    for (const HaloMessage& m : sends_.all()) {
      check_mpi(
          MPI_Send_init(out + m.part.first * value_bytes_, mpi_count(m.part.size), type_, m.rank,
                        m.tag, comm_.duplicate().get(), &requests_.emplace_back(MPI_REQUEST_NULL)),
          "MPI_Send_init");
    }
  }

  void free_requests() {
    int finalized = 0;
    MPI_Finalized(&finalized);
    for (MPI_Request& request : requests_) {
      if (finalized == 0 && request != MPI_REQUEST_NULL) MPI_Request_free(&request);
    }
    requests_.clear();
  }

  Communicator comm_;
  bool is_staged_;
  MPI_Datatype type_;
  int value_bytes_;
  std::span<char> outgoing_;
  std::span<char> incoming_;
  TaggedMessages sends_;
  TaggedMessages receives_;
  Staging sent_;
  Staging received_;
  detail::CopyStream stream_;  // It goes before those two, and waits for its copies.
  std::vector<MPI_Request> requests_;
  detail::HeldMessages held_{[this] { post(); }};
};

HaloExchange::HaloExchange(Communicator comm, HaloPath path, MPI_Datatype type, int value_bytes,
                           const Side& outgoing, const Side& incoming)
    : incoming_bytes_(incoming.device.size()) {
  for (const Side* const side : {&outgoing, &incoming}) {
    for (const HaloMessage& message : side->messages) {
      require(message.part.first >= 0 &&
                  message.part.end() * value_bytes <= static_cast<Index>(side->device.size()),
              "the halo message of rank ", message.rank, " lies outside its buffer");
    }
  }
  if (outgoing.messages.empty() && incoming.messages.empty()) return;
  channel_ =
      std::make_shared<Channel>(std::move(comm), path, type, value_bytes, outgoing, incoming);
}

std::vector<HaloMessage> HaloExchange::both_sides(const AxisSplit& axis, std::size_t half,
                                                  int tag_before, int tag_after) {
  const auto size = static_cast<Index>(half);
  std::vector<HaloMessage> messages;
  if (axis.has_rank_before()) messages.push_back({axis.before, tag_before, {0, size}});
  if (axis.has_rank_after()) messages.push_back({axis.after, tag_after, {size, size}});
  return messages;
}

void HaloExchange::move_incoming(std::span<char> device) {
  require(device.size() == incoming_bytes_, "a halo's incoming buffer cannot change its size");
  if (channel_) channel_->move_incoming(device);
}

void HaloExchange::start(const DefaultExec& exec) {
  if (channel_) channel_->start(exec);
}

void HaloExchange::finish(const DefaultExec& exec) {
  if (channel_) channel_->finish(exec);
}

}  // namespace squall
