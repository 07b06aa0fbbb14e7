#pragma once

#include <accept/judging/stall.hpp>
#include <accept/watch/socket_holder.hpp>

#include <squall/comm/communicator.hpp>

namespace squall::accept {

/// A hidden folder in the work folder, through which ranks hear of each other when MPI is stuck.
/// Each rank keeps a note in a file of its own, and holds a lock on it. The system frees the lock
/// when the process ends, however it ends.
class HeartbeatFolder {
public:
  /// Collective.
  explicit HeartbeatFolder(const Communicator& comm);
  HeartbeatFolder(const HeartbeatFolder&) = delete;
  HeartbeatFolder& operator=(const HeartbeatFolder&) = delete;
  ~HeartbeatFolder();

  /// Whether every rank can reach the folder. If not, nothing can be learnt here.
  bool works() const { return works_; }

  void write(const Note& note) const;
  Sightings read() const;

  /// Whether a rank's SocketHolder has said that it died. This is much cheaper than read().
  bool has_a_death() const;

  /// Removes the folder, which tells the other ranks that the last report has been written.
  void close() const;
  bool is_closed() const;

  /// Collective. Removes the folder in good order.
  void dismiss();

private:
  std::string file_of(int rank) const;
  Sighting look_at(int rank) const;

  Communicator comm_;
  std::string folder_;
  int lock_ = -1;
  bool works_ = false;
  bool locks_work_ = true;
  std::optional<SocketHolder> socket_holder_;
};

}  // namespace squall::accept
