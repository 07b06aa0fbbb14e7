#pragma once

#include <squall/array/array.hpp>
#include <squall/comm/communicator.hpp>
#include <squall/comm/gpu_aware.hpp>
#include <squall/comm/halo_message.hpp>

#include <memory>
#include <span>
#include <vector>

namespace squall {
namespace detail {
class Channel;
}

/// Trades parts of two device buffers with other ranks. The caller packs the outgoing buffer with a
/// kernel, calls start(), launches the work that needs no ghosts, calls finish(), and launches the
/// rest. Grids and sparse matrices differ only in how they pack. An exchange allocates nothing.
///
/// Each exchange has its own tags, so several may be started and finished in any order. Two ranks
/// must only make and destroy the exchanges between them in the same order. With NCCL, all the
/// ranks must also start them in one order, or else finish() throws.
class HaloExchange {
public:
  /// The buffers must outlive the exchange. Parts count values of type T. All ranks need one path.
  template <class T>
  HaloExchange(const Communicator& comm, HaloPath path, const Array<T*>& outgoing,
               std::vector<HaloMessage> sends, const Array<T*>& incoming,
               std::vector<HaloMessage> receives)
      : HaloExchange(comm, path, sizeof(T), {bytes_of(outgoing), std::move(sends)},
                     {bytes_of(incoming), std::move(receives)}) {}

  /// For one axis of a grid. The first half of each buffer belongs to the neighbour before this
  /// rank, and the second half to the one after. A side that has no other rank is left alone.
  /// The messages use the tags `tag` and `tag + 1`, since both neighbours may be one rank.
  template <class T>
  HaloExchange(const Communicator& comm, HaloPath path, const AxisSplit& axis, int tag,
               const Array<T*>& outgoing, const Array<T*>& incoming)
      : HaloExchange(comm, path, outgoing, both_sides(axis, outgoing.size() / 2, tag, tag + 1),
                     incoming, both_sides(axis, incoming.size() / 2, tag + 1, tag)) {}

  /// Has later messages arrive in another buffer of the same type and size.
  template <class T> void receive_into(const Array<T*>& incoming) {
    move_incoming(bytes_of(incoming));
  }

  /// Whether this rank sends or receives anything.
  bool has_messages() const { return channel_ != nullptr; }

  /// Whether the messages may take longer than it costs to cut a kernel in two, so that one part
  /// can run between start() and finish(). With overlap() the parts share the device and cost less.
  bool is_worth_overlap() const { return is_worth_overlap_; }

  /// Sends what the kernels queued on `exec` leave in the outgoing buffer. With CUDA and HIP it
  /// waits for nothing, so that the caller can queue more work at once. MPI's messages are posted
  /// while that work runs, when this rank next waits for another, in finish() or in a collective.
  void start(const DefaultExec& exec = DefaultExec());

  /// Waits for the messages, under the timer "halo wait". Later kernels on `exec` see what came in.
  void finish(const DefaultExec& exec = DefaultExec());

  /// Both halves, with nothing between them.
  void run(const DefaultExec& exec = DefaultExec());

  /// An exchange with all its kernels, each of which is queued on the instance that it is given.
  /// `pack` fills the outgoing buffer, `inside` needs no ghosts, and `rest` needs those but nothing
  /// of `inside`. With NCCL, `inside` runs beside all the others.
  template <class Pack, class Inside, class Rest>
  void overlap(const DefaultExec& exec, const Pack& pack, const Inside& inside, const Rest& rest) {
    const DefaultExec* const side = fork(exec);
    pack(side != nullptr ? *side : exec);
    side != nullptr ? run_on_side(*side) : start(exec);
    inside(exec);
    if (side == nullptr) finish(exec);
    rest(side != nullptr ? *side : exec);
    if (side != nullptr) join(exec);
  }

private:
  struct Side {
    std::span<char> device;
    std::vector<HaloMessage> messages;
  };

  template <class T> static std::span<char> bytes_of(const Array<T*>& array) {
    return {reinterpret_cast<char*>(array.data()), array.size() * sizeof(T)};
  }

  static std::vector<HaloMessage> both_sides(const AxisSplit& axis, std::size_t half,
                                             int tag_before, int tag_after);

  HaloExchange(Communicator comm, HaloPath path, int value_bytes, const Side& outgoing,
               const Side& incoming);
  void move_incoming(std::span<char> device);
  const DefaultExec* fork(const DefaultExec& exec);
  void run_on_side(const DefaultExec& side);
  void join(const DefaultExec& exec);

  Communicator comm_;
  std::size_t incoming_bytes_;
  bool is_worth_overlap_ = false;
  std::shared_ptr<detail::Channel> channel_;
};

}  // namespace squall
