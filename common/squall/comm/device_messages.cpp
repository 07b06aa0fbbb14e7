#include <squall/comm/device_messages.hpp>

#include <squall/comm/detail/nccl.hpp>
#include <squall/runtime/detail/default_stream.hpp>

namespace squall {
namespace {

detail::Nccl::Message message_of(int rank, std::uint64_t* first, std::int64_t words) {
  return {reinterpret_cast<char*>(first), 8 * words, rank};
}

}  // namespace

std::string DeviceMessages::why_unavailable(const Communicator& comm) try {
  detail::Nccl::require_usable(comm);
  return "";
} catch (const SharedError& error) {
  return error.what();
}

DeviceMessages::DeviceMessages(const Communicator& comm)
    : comm_(comm.with_halo_path(HaloPath::nccl)) {
  // A split keeps the order of the ranks, so they then have the same numbers in NCCL.
  require(comm_.nccl()->ranks().size() == comm_.size(),
          "NCCL's collectives need all the ranks for which it was started");
}

std::string DeviceMessages::library() const { return comm_.nccl()->name(); }

void DeviceMessages::trade(int partner, std::uint64_t* from, std::uint64_t* to,
                           std::int64_t words) const {
  comm_.nccl()->trade({message_of(partner, from, words)}, {message_of(partner, to, words)},
                      detail::default_stream());
}

void DeviceMessages::all_reduce(const std::uint64_t* from, std::uint64_t* to,
                                std::int64_t words) const {
  comm_.nccl()->sum(from, to, words, detail::default_stream());
}

void DeviceMessages::all_to_all(std::uint64_t* from, std::uint64_t* to, std::int64_t words) const {
  std::vector<detail::Nccl::Message> sends;
  std::vector<detail::Nccl::Message> receives;
  for (int rank = 0; rank < comm_.size(); ++rank) {
    sends.push_back(message_of(rank, from + rank * words, words));
    receives.push_back(message_of(rank, to + rank * words, words));
  }
  comm_.nccl()->trade(sends, receives, detail::default_stream());
}

}  // namespace squall
