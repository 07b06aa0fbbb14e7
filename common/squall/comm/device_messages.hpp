#pragma once

#include <squall/comm/communicator.hpp>

namespace squall {

/// NCCL's own messages and collectives, for testing the links that GPUs use. The words lie in the
/// device's memory. Each call is queued behind the default instance's kernels, and returns at once.
class DeviceMessages {
public:
  /// Collective. Why these ranks cannot use NCCL, or an empty string.
  static std::string why_unavailable(const Communicator& comm);

  /// Collective. Starts NCCL, unless the communicator's halos travel through it already.
  explicit DeviceMessages(const Communicator& comm);

  /// As in "NCCL 2.28.9".
  std::string library() const;

  /// Collective over the two ranks. Each sends the other so many words.
  void trade(int partner, std::uint64_t* from, std::uint64_t* to, std::int64_t words) const;
  /// Collective. Every rank gets the sums of the words.
  void all_reduce(const std::uint64_t* from, std::uint64_t* to, std::int64_t words) const;
  /// Collective. Every rank sends so many words to every rank.
  void all_to_all(std::uint64_t* from, std::uint64_t* to, std::int64_t words) const;

private:
  Communicator comm_;
};

}  // namespace squall
