#include <accept/watch/heartbeat_folder.hpp>

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>
#include <filesystem>
#include <fstream>

namespace squall::accept {

HeartbeatFolder::HeartbeatFolder(const Communicator& comm) : comm_(comm) {
  std::string name = std::filesystem::absolute(".squall-accept-XXXXXX");
  folder_ = comm.broadcast(comm.is_root() && mkdtemp(name.data()) != nullptr ? name : "");
  if (folder_.empty()) return;
  lock_ = open(file_of(comm.rank()).c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600);
  const bool locked = lock_ >= 0 && flock(lock_, LOCK_EX | LOCK_NB) == 0;
  write({});
  comm.barrier();
  // Some file systems have no locks, and some have locks that only their own host can see.
  const Sighting next = look_at((comm.rank() + 1) % comm.size());
  works_ = !comm.any(!next.note);
  locks_work_ = !comm.any(!locked || next.gone);
  if (works_ && locks_work_ && comm.size() > 1) socket_holder_.emplace(folder_ + "/death");
}

HeartbeatFolder::~HeartbeatFolder() {
  if (lock_ >= 0) ::close(lock_);
  if (comm_.size() == 1) close();
}

std::string HeartbeatFolder::file_of(int rank) const { return text(folder_, '/', rank); }

void HeartbeatFolder::write(const Note& note) const {
  // The file is opened anew, because NFS shows a change to other hosts once it has been closed.
  if (lock_ < 0) return;
  std::ofstream(file_of(comm_.rank()), std::ios::in | std::ios::binary)
      .write(reinterpret_cast<const char*>(&note), sizeof note);
}

Sighting HeartbeatFolder::look_at(int rank) const {
  Sighting sighting;
  const int file = open(file_of(rank).c_str(), O_RDONLY | O_CLOEXEC);
  if (file < 0) return sighting;
  sighting.gone = locks_work_ && flock(file, LOCK_SH | LOCK_NB) == 0;
  if (Note note; ::read(file, &note, sizeof note) == sizeof note) sighting.note = note;
  ::close(file);
  return sighting;
}

Sightings HeartbeatFolder::read() const {
  Sightings ranks(comm_.size());
  for (int rank = 0; works_ && rank < comm_.size(); ++rank) ranks[rank] = look_at(rank);
  return ranks;
}

bool HeartbeatFolder::has_a_death() const {
  return works_ && access((folder_ + "/death").c_str(), F_OK) == 0;
}

void HeartbeatFolder::close() const {
  std::error_code ignored;
  if (!folder_.empty()) std::filesystem::remove_all(folder_, ignored);
}

bool HeartbeatFolder::is_closed() const {
  return works_ && access(file_of(comm_.rank()).c_str(), F_OK) != 0 && errno == ENOENT;
}

void HeartbeatFolder::dismiss() {
  socket_holder_.reset();
  if (lock_ >= 0) {
    unlink(file_of(comm_.rank()).c_str());
    ::close(std::exchange(lock_, -1));
  }
  comm_.barrier();
  if (comm_.is_root()) close();
}

}  // namespace squall::accept
