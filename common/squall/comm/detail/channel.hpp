#pragma once

// What a transport does for one HaloExchange that has messages.

#include <squall/comm/communicator.hpp>
#include <squall/comm/detail/duplicate.hpp>
#include <squall/comm/halo_message.hpp>
#include <squall/runtime/traits.hpp>

#include <span>

namespace squall::detail {

/// One direction of an exchange. The parts of its messages count bytes.
struct HaloSide {
  std::span<char> device;
  std::vector<HaloMessage> messages;
};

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

/// Persistent requests of MPI, which are freed with this.
class Requests {
public:
  Requests() = default;
  Requests(const Requests&) = delete;
  Requests& operator=(const Requests&) = delete;
  ~Requests() { clear(); }

  void add_receive(void* data, std::int64_t bytes, int rank, int tag, MPI_Comm comm);
  void add_send(const void* data, std::int64_t bytes, int rank, int tag, MPI_Comm comm);
  void clear();

  bool empty() const { return all_.empty(); }
  void start(std::size_t n) { check_mpi(MPI_Start(&all_[n]), "MPI_Start"); }
  /// In their order, which MPI_Startall need not keep.
  void start_all();
  bool has_ended(std::size_t n);
  void wait(std::size_t n) { check_mpi(MPI_Wait(&all_[n], MPI_STATUS_IGNORE), "MPI_Wait"); }
  void wait_all();

private:
  std::vector<MPI_Request> all_;
};

class Channel {
public:
  Channel(Communicator comm, const HaloSide& outgoing, const HaloSide& incoming)
      : comm_(std::move(comm)),
        outgoing_(outgoing.device),
        incoming_(incoming.device),
        sends_(comm_.duplicate(), Duplicate::Direction::send, outgoing.messages),
        receives_(comm_.duplicate(), Duplicate::Direction::receive, incoming.messages) {}
  Channel(const Channel&) = delete;
  Channel& operator=(const Channel&) = delete;
  virtual ~Channel() = default;

  virtual void move_incoming(std::span<char> device) { incoming_ = device; }
  /// With `is_at_once`, finish() follows with nothing between, and on the same instance.
  virtual void start(const DefaultExec& exec, bool is_at_once) = 0;
  virtual void finish(const DefaultExec& exec) = 0;

  /// A transport that is ordered by streams has an instance of its own, which this has wait for
  /// what is queued on `exec` now. Any other returns null.
  virtual const DefaultExec* fork(const DefaultExec& /*exec*/) { return nullptr; }
  /// Has the later kernels of `exec` wait for that instance.
  virtual void join(const DefaultExec& /*exec*/) {}

protected:
  Communicator comm_;
  std::span<char> outgoing_;
  std::span<char> incoming_;
  TaggedMessages sends_;
  TaggedMessages receives_;
};

// The transports. Each is in the file of its name.
std::unique_ptr<Channel> direct_channel(const Communicator&, const HaloSide&, const HaloSide&);
std::unique_ptr<Channel> staged_channel(const Communicator&, const HaloSide&, const HaloSide&);
std::unique_ptr<Channel> nccl_channel(const Communicator&, const HaloSide&, const HaloSide&);

}  // namespace squall::detail
