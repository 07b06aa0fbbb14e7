#pragma once

#include <mpi.h>

#include <atomic>
#include <cstdint>
#include <memory>
#include <mutex>
#include <set>
#include <tuple>

namespace squall::detail {

/// Squall's own copy of a communicator, on which no message of the user's can travel.
class Duplicate {
public:
  /// That of `handle`, which lasts at least as long as the handle. The first call for a handle is
  /// collective.
  static std::shared_ptr<Duplicate> of(MPI_Comm handle);

  explicit Duplicate(MPI_Comm original);
  Duplicate(const Duplicate&) = delete;
  Duplicate& operator=(const Duplicate&) = delete;
  ~Duplicate();

  MPI_Comm get() const { return handle_; }

  enum class Direction : std::uint8_t { send, receive };

  /// Returns a tag that no other message to or from that rank has, until it is given back. Both
  /// ranks get the same one if they ask with the same `wanted`, and in the same order.
  int take_tag(Direction direction, int rank, int wanted);
  void give_back_tag(Direction direction, int rank, int tag);

  /// Of this rank, whether they had messages or not.
  std::atomic<std::int64_t> exchanges_started = 0;

private:
  MPI_Comm handle_ = MPI_COMM_NULL;
  std::mutex mutex_;
  std::set<std::tuple<Direction, int, int>> taken_;
};

}  // namespace squall::detail
