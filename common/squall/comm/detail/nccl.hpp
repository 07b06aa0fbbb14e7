#pragma once

#include <squall/comm/communicator.hpp>

namespace squall::detail {

/// A communicator of NCCL, or of AMD's RCCL, which has the same calls. The library is loaded only
/// now, so a program starts where it is absent. Each operation is queued on one of the vendor's
/// streams.
class Nccl {
public:
  /// Collective. Kokkos must be running.
  explicit Nccl(const Communicator& comm);
  Nccl(const Nccl&) = delete;
  Nccl& operator=(const Nccl&) = delete;
  ~Nccl();

  /// Collective. Throws on all ranks unless each can load the library, and has a GPU of its own.
  static void require_usable(const Communicator& comm);

  /// As in "NCCL 2.28.9".
  const std::string& name() const { return name_; }
  /// The same ranks in MPI, on which nothing else travels.
  const Communicator& ranks() const { return ranks_; }
  /// The number here of a rank of a communicator that was split from this one's.
  int rank_of(const Communicator& part, int rank) const;

  /// Messages between two ranks are paired by their order alone.
  struct Message {
    char* data;
    std::int64_t bytes;
    int rank;
  };
  void trade(const std::vector<Message>& sends, const std::vector<Message>& receives, void* stream);

  /// `all` has room for so many `bytes` of each rank, and holds this rank's in their place.
  void all_gather(char* all, std::int64_t bytes, void* stream);

  /// Every rank gets the sums of all ranks' words.
  void sum(const std::uint64_t* terms, std::uint64_t* sums, std::int64_t count, void* stream);

  /// Gives up what is queued, which could otherwise wait for ever. Nothing more can be sent.
  void abort();

private:
  struct Calls;
  void check(int status) const;
  void* handle() const;

  Communicator ranks_;
  std::unique_ptr<Calls> calls_;
  std::string name_;
  void* handle_ = nullptr;
};

}  // namespace squall::detail
