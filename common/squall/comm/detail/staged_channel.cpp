// Messages pass through pinned host memory. A large one goes in pieces, so that one piece can be
// copied from the device while a second is with MPI and a third is copied back.

#include <squall/array/array.hpp>
#include <squall/comm/detail/channel.hpp>
#include <squall/comm/detail/held_messages.hpp>
#include <squall/runtime/detail/side_stream.hpp>

namespace squall::detail {
namespace {

/// Both ends cut a message alike. MPI keeps the order of messages that have one tag.
std::vector<HaloMessage> pieces_of(const std::vector<HaloMessage>& messages) {
  constexpr std::int64_t most_bytes = 1 << 22;
  std::vector<HaloMessage> pieces;
  for (const auto& [rank, tag, part] : messages) {
    for (std::int64_t first = part.first; first < part.end(); first += most_bytes)
      pieces.push_back({rank, tag, {first, std::min(most_bytes, part.end() - first)}});
  }
  return pieces;
}

/// Each copy has a fixed cost, so small pieces that lie together share one. Returns, for the first
/// or the last piece of each such run, what to copy. The other pieces get nothing.
std::vector<Interval> copies_for(const std::vector<HaloMessage>& pieces, bool with_last) {
  constexpr std::int64_t most_bytes = 1 << 20;
  std::vector<Interval> copies(pieces.size());
  for (std::size_t first = 0, end = 0; first < pieces.size(); first = end) {
    Interval run = pieces[end++].part;
    for (; end < pieces.size() && pieces[end].part.first == run.end() &&
           run.size + pieces[end].part.size <= most_bytes;
         ++end)
      run.size += pieces[end].part.size;
    copies[with_last ? end - 1 : first] = run;
  }
  return copies;
}

class StagedChannel final : public Channel {
public:
  StagedChannel(const Communicator& comm, const HaloSide& outgoing, const HaloSide& incoming)
      : Channel(comm, outgoing, incoming),
        leaving_(pieces_of(sends_.all())),
        arriving_(pieces_of(receives_.all())),
        copies_out_(copies_for(leaving_, /*with_last=*/false)),
        copies_in_(copies_for(arriving_, /*with_last=*/true)),
        sent_(uninitialized("squall::halo::staging"), outgoing_.size()),
        received_(uninitialized("squall::halo::staging"), incoming_.size()),
        copied_(leaving_.size()) {
    MPI_Comm ranks = comm_.duplicate().get();
    for (const auto& [rank, tag, part] : arriving_)
      arrivals_.add_receive(received_.data() + part.first, part.size, rank, tag, ranks);
    for (const auto& [rank, tag, part] : leaving_)
      departures_.add_send(sent_.data() + part.first, part.size, rank, tag, ranks);
  }

  void start(const DefaultExec& exec, bool /*is_at_once*/) override {
    stream_.follow(exec);
    is_free_.record(stream_.get());
    for (std::size_t n = 0; n < leaving_.size(); ++n) {
      const Interval part = copies_out_[n];
      if (part.size == 0) continue;
      stream_.copy_to_host(sent_.data() + part.first, outgoing_.data() + part.first, part.size);
      copied_[n].record(stream_.get());
    }
    has_events ? held_.hold() : post();
  }

  void finish(const DefaultExec& exec) override {
    {
      const Communicator::Waiting waiting(comm_);
      while (delivered_ < arriving_.size()) {
        arrivals_.wait(delivered_);
        deliver_next();
      }
      departures_.wait_all();
    }
    stream_.lead(exec);
  }

private:
  using Staging = Kokkos::View<char*, Kokkos::SharedHostPinnedSpace>;

  void post() {
    has_events ? is_free_.wait() : stream_.wait();
    arrivals_.start_all();
    delivered_ = 0;
    for (std::size_t n = 0; n < leaving_.size(); ++n) {
      if (copies_out_[n].size > 0) copied_[n].wait();
      departures_.start(n);
      while (has_events && delivered_ < arriving_.size() && arrivals_.has_ended(delivered_))
        deliver_next();
    }
  }

  void deliver_next() {
    const Interval part = copies_in_[delivered_++];
    if (part.size == 0) return;
    stream_.copy_to_device(incoming_.data() + part.first, received_.data() + part.first, part.size);
  }

  std::vector<HaloMessage> leaving_;
  std::vector<HaloMessage> arriving_;
  std::vector<Interval> copies_out_;
  std::vector<Interval> copies_in_;
  Staging sent_;
  Staging received_;
  std::vector<Event> copied_;  // for each piece that leaves
  Event is_free_;              // The exchange before no longer reads `received_`.
  SideStream stream_;          // It goes before the buffers, and waits for its copies.
  Requests arrivals_;
  Requests departures_;
  std::size_t delivered_ = 0;
  HeldMessages held_{[this] { post(); }};
};

}  // namespace

std::unique_ptr<Channel> staged_channel(const Communicator& comm, const HaloSide& outgoing,
                                        const HaloSide& incoming) {
  return std::make_unique<StagedChannel>(comm, outgoing, incoming);
}

}  // namespace squall::detail
