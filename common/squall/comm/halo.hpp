#pragma once

#include <squall/array/array.hpp>
#include <squall/comm/communicator.hpp>
#include <squall/comm/gpu_aware.hpp>
#include <squall/comm/halo_message.hpp>

#include <vector>

namespace squall {

/// Trades parts of two device buffers with other ranks. The caller packs the outgoing buffer with a
/// kernel, calls start(), launches the work that needs no ghosts, calls finish(), and launches the
/// rest. Grids and sparse matrices differ only in how they pack. An exchange allocates nothing.
class HaloExchange {
public:
  /// The buffers must outlive the exchange. Parts count values of type T.
  template <class T>
  HaloExchange(const Communicator& comm, HaloPath path, const Array<T*>& outgoing,
               std::vector<HaloMessage> sends, const Array<T*>& incoming,
               std::vector<HaloMessage> receives)
      : HaloExchange(comm, path, mpi_type<T>(), sizeof(T),
                     {bytes_of(outgoing), {}, std::move(sends)},
                     {bytes_of(incoming), {}, std::move(receives)}) {}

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
    require(incoming.size() * sizeof(T) == incoming_.device.size(),
            "a halo's incoming buffer cannot change its size");
    incoming_.device = bytes_of(incoming);
  }

  /// Waits for the kernels queued on `exec`, and posts the messages.
  void start(const DefaultExec& exec = DefaultExec());

  /// Waits for the messages, under the timer "halo wait". Later kernels on `exec` see what came in.
  void finish(const DefaultExec& exec = DefaultExec());

private:
  struct Side {
    Kokkos::View<char*, DeviceSpace> device;
    Kokkos::View<char*, Kokkos::SharedHostPinnedSpace> host;
    std::vector<HaloMessage> messages;
  };

  template <class T> static Kokkos::View<char*, DeviceSpace> bytes_of(const Array<T*>& array) {
    return Kokkos::View<char*, DeviceSpace>(
        Kokkos::view_wrap(reinterpret_cast<char*>(array.data())), array.size() * sizeof(T));
  }

  static std::vector<HaloMessage> both_sides(const AxisSplit& axis, std::size_t half,
                                             int tag_before, int tag_after);

  HaloExchange(Communicator comm, HaloPath path, MPI_Datatype type, int value_bytes, Side outgoing,
               Side incoming);
  char* address(const Side& side, const HaloMessage& message) const;

  Communicator comm_;
  bool staged_;
  MPI_Datatype type_;
  int value_bytes_;
  Side outgoing_;
  Side incoming_;
  std::vector<MPI_Request> requests_;
};

}  // namespace squall
