// NCCL's messages are ordered by the device's streams, so the host does not wait for the device.
//
// They have no tags, and are paired by their order alone. So beside each one, the host sends a
// small ticket through MPI, in the same order. The ticket that arrives says which message NCCL has
// delivered, and no kernel is queued on that message unless it is the right one. The hosts run
// ahead of their devices, so this costs those no time.

#include <squall/comm/detail/channel.hpp>
#include <squall/comm/detail/nccl.hpp>
#include <squall/runtime/detail/side_stream.hpp>

#include <algorithm>

namespace squall::detail {
namespace {

struct Ticket {
  std::int64_t start;  ///< how many exchanges its rank had started
  std::int64_t tag;
  std::int64_t bytes;

  bool operator==(const Ticket&) const = default;
};

class NcclChannel final : public Channel {
public:
  NcclChannel(const Communicator& comm, const HaloSide& outgoing, const HaloSide& incoming)
      : Channel(comm, outgoing, incoming),
        nccl_(*comm_.nccl()),
        leaving_(in_order(sends_.all())),
        arriving_(in_order(receives_.all())),
        sent_(leaving_.size()),
        received_(arriving_.size()),
        departures_(addressed(leaving_)),
        arrivals_(addressed(arriving_)) {
    MPI_Comm ranks = nccl_.ranks().get();
    for (std::size_t n = 0; n < arrivals_.size(); ++n)
      tickets_.add_receive(&received_[n], sizeof(Ticket), arrivals_[n].rank, 0, ranks);
    for (std::size_t n = 0; n < departures_.size(); ++n)
      tickets_.add_send(&sent_[n], sizeof(Ticket), departures_[n].rank, 0, ranks);
  }

  void start(const DefaultExec& exec, bool is_at_once) override {
    start_ = comm_.duplicate().exchanges_started;
    for (std::size_t n = 0; n < leaving_.size(); ++n) {
      sent_[n] = ticket_of(leaving_[n]);
      departures_[n].data = outgoing_.data() + leaving_[n].part.first;
    }
    for (std::size_t n = 0; n < arriving_.size(); ++n)
      arrivals_[n].data = incoming_.data() + arriving_[n].part.first;
    tickets_.start_all();
    is_beside_ = !is_at_once;
    if (is_beside_) stream_.follow(exec);
    const Communicator::Waiting waiting(comm_);  // NCCL's first message to a rank waits for it.
    nccl_.trade(departures_, arrivals_, is_beside_ ? stream_.get() : stream_of(exec));
  }

  void finish(const DefaultExec& exec) override {
    {
      const Communicator::Waiting waiting(comm_);
      tickets_.wait_all();
    }
    for (std::size_t n = 0; n < arriving_.size(); ++n) {
      if (received_[n] == ticket_of(arriving_[n])) continue;
      nccl_.abort();
      fail("ranks ", comm_.rank(), " and ", arriving_[n].rank,
           " have started their exchanges in different orders; with NCCL, all need one order");
    }
    if (is_beside_) stream_.lead(exec);
  }

  const DefaultExec* fork(const DefaultExec& exec) override {
    stream_.follow(exec);
    return &stream_.instance();
  }

  void join(const DefaultExec& exec) override { stream_.lead(exec); }

private:
  /// Both neighbours may be one rank, and then the tags must decide.
  static std::vector<HaloMessage> in_order(std::vector<HaloMessage> messages) {
    std::ranges::sort(messages, {}, &HaloMessage::tag);
    return messages;
  }

  std::vector<Nccl::Message> addressed(const std::vector<HaloMessage>& messages) const {
    std::vector<Nccl::Message> all(messages.size());
    for (std::size_t n = 0; n < all.size(); ++n)
      all[n] = {nullptr, messages[n].part.size, nccl_.rank_of(comm_, messages[n].rank)};
    return all;
  }

  Ticket ticket_of(const HaloMessage& message) const {
    return {start_, message.tag, message.part.size};
  }

  Nccl& nccl_;
  std::vector<HaloMessage> leaving_;
  std::vector<HaloMessage> arriving_;
  std::vector<Ticket> sent_;
  std::vector<Ticket> received_;
  std::vector<Nccl::Message> departures_;
  std::vector<Nccl::Message> arrivals_;
  Requests tickets_;
  SideStream stream_;
  std::int64_t start_ = 0;
  bool is_beside_ = false;
};

}  // namespace

std::unique_ptr<Channel> nccl_channel(const Communicator& comm, const HaloSide& outgoing,
                                      const HaloSide& incoming) {
  require(comm.nccl() != nullptr, "an exchange through NCCL needs a communicator with that path");
  return std::make_unique<NcclChannel>(comm, outgoing, incoming);
}

}  // namespace squall::detail
