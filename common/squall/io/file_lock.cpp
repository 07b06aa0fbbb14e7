#include <squall/io/file_lock.hpp>

#include <squall/io/detail/paths.hpp>

#include <sys/file.h>
#include <sys/stat.h>

#include <cstring>

namespace squall {
namespace {

/// Returns 0, or the cause of the failure. Some file systems have only the second kind of lock.
int try_to_lock(int file) {
  if (flock(file, LOCK_EX | LOCK_NB) == 0) return 0;
  if (errno == EWOULDBLOCK) return errno;
  struct flock all{};
  all.l_type = F_WRLCK;
  if (fcntl(file, F_SETLK, &all) == 0) return 0;
  return errno == EACCES ? EWOULDBLOCK : errno;
}

}  // namespace

FileLock::FileLock(const std::string& role, const std::string& path)
    : lock_path_(path_beside(path, ".", ".squall-lock")) {
  // A run that ends removes its lock file, perhaps just after this one has opened it.
  for (struct stat status{}; status.st_nlink == 0;) {
    lock_ = detail::Descriptor(lock_path_, O_RDWR | O_CREAT | O_NOFOLLOW);
    if (!lock_ && errno == EACCES) lock_ = detail::Descriptor(lock_path_, O_RDONLY | O_NOFOLLOW);
    if (!lock_) fail("cannot write the ", role, " ", path, ": ", std::strerror(errno));
    const int refusal = try_to_lock(lock_.get());
    is_held_ = refusal == 0;
    if (refusal == EWOULDBLOCK)
      throw Taken(text("cannot write the ", role, " ", path, ": another run is writing it"));
    if (fstat(lock_.get(), &status) != 0) break;
  }
}

FileLock::~FileLock() { unlink(lock_path_.c_str()); }

}  // namespace squall
