// MPI is handed the device's own buffers.

#include <squall/comm/detail/channel.hpp>
#include <squall/comm/detail/held_messages.hpp>
#include <squall/runtime/detail/side_stream.hpp>

namespace squall::detail {
namespace {

class DirectChannel final : public Channel {
public:
  using Channel::Channel;

  void move_incoming(std::span<char> device) override {
    if (device.data() != incoming_.data()) requests_.clear();
    incoming_ = device;
  }

  void start(const DefaultExec& exec, bool /*is_at_once*/) override {
    stream_.follow(exec);
    has_events ? held_.hold() : post();
  }

  void finish(const DefaultExec& /*exec*/) override {
    const Communicator::Waiting waiting(comm_);
    requests_.wait_all();
  }

private:
  /// The receives wait too, since earlier kernels may still be reading their buffer.
  void post() {
    if (requests_.empty()) {
      MPI_Comm ranks = comm_.duplicate().get();
      for (const auto& [rank, tag, part] : receives_.all())
        requests_.add_receive(incoming_.data() + part.first, part.size, rank, tag, ranks);
      for (const auto& [rank, tag, part] : sends_.all())
        requests_.add_send(outgoing_.data() + part.first, part.size, rank, tag, ranks);
    }
    stream_.wait();
    requests_.start_all();
  }

  SideStream stream_;
  Requests requests_;
  HeldMessages held_{[this] { post(); }};
};

}  // namespace

std::unique_ptr<Channel> direct_channel(const Communicator& comm, const HaloSide& outgoing,
                                        const HaloSide& incoming) {
  return std::make_unique<DirectChannel>(comm, outgoing, incoming);
}

}  // namespace squall::detail
