// For LD_PRELOAD. It makes one write to the files of the working folder go wrong.
//   SQUALL_FAIL_AT    the number of that write, from 1
//   SQUALL_FAIL_HOW   limit: it fails; full: it and all later ones fail; kill: the process dies in
//                     it; silent: it is lost without a word, as in some MPI-IO libraries
//   SQUALL_FAIL_LOCKS  flock: the file system lacks that call; all: it has no locks of any kind
// Lines on standard error tell of the fault, and of how many writes there were.

#include <dlfcn.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdarg>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <string>

namespace {

std::atomic<int> writes = 0;

std::string setting(const char* name) {
  const char* const value = std::getenv(name);
  return value != nullptr ? value : "0";
}

bool is_watched(int descriptor) {
  namespace fs = std::filesystem;
  std::error_code error;
  const fs::path file = fs::read_symlink("/proc/self/fd/" + std::to_string(descriptor), error);
  return file.string().starts_with(fs::current_path().string() + '/') &&
         file.string().find("/.squall-accept-") == std::string::npos &&
         file.string().find(".lock") == std::string::npos && fs::is_regular_file(file, error);
}

/// Calls `write(bytes)` with all the bytes, half of them or not at all.
template <class Write> ssize_t attempt(int descriptor, std::size_t bytes, const Write& write) {
  const std::string how = setting("SQUALL_FAIL_HOW");
  if (!is_watched(descriptor) || (how == "silent" && bytes == 0)) return write(bytes);
  const int number = ++writes;
  const int chosen = std::stoi(setting("SQUALL_FAIL_AT"));
  if (number == chosen) std::fputs("[fault]\n", stderr);
  if (number != chosen && !(how == "full" && chosen > 0 && number > chosen)) return write(bytes);
  if (how == "silent") return static_cast<ssize_t>(bytes);
  if (how == "kill") {
    write(bytes < 4096 ? 0 : bytes / 2);  // A signal does not cut a page in two.
    std::raise(SIGKILL);
  }
  errno = how == "full" ? ENOSPC : EFBIG;
  return -1;
}

template <class Function> Function* real(Function* /*ours*/, const char* name) {
  return reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name));
}

template <class Write>
ssize_t attempt_each(int descriptor, const iovec* parts, int count, const Write& write) {
  std::string bytes;
  if (!is_watched(descriptor)) return write(parts, count);
  for (int n = 0; n < count; ++n)
    bytes.append(static_cast<const char*>(parts[n].iov_base), parts[n].iov_len);
  return attempt(descriptor, bytes.size(), [&](std::size_t length) {
    const iovec joined{bytes.data(), length};
    return write(&joined, 1);
  });
}

__attribute__((destructor)) void tell_the_count() {
  if (writes > 0) std::fprintf(stderr, "[writes: %d]\n", writes.load());
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
extern "C" {

ssize_t write(int file, const void* data, std::size_t bytes) {
  if (setting("SQUALL_FAIL_HOW") == "silent") return real(write, "write")(file, data, bytes);
  return attempt(file, bytes, [&](std::size_t n) { return real(write, "write")(file, data, n); });
}

ssize_t pwrite(int file, const void* data, std::size_t bytes, off_t at) {
  return attempt(file, bytes,
                 [&](std::size_t n) { return real(pwrite, "pwrite")(file, data, n, at); });
}

ssize_t writev(int file, const iovec* parts, int count) {
  return attempt_each(file, parts, count,
                      [&](const iovec* p, int n) { return real(writev, "writev")(file, p, n); });
}

ssize_t pwritev(int file, const iovec* parts, int count, off_t at) {
  return attempt_each(file, parts, count, [&](const iovec* p, int n) {
    return real(pwritev, "pwritev")(file, p, n, at);
  });
}

int fallocate(int file, int mode, off_t at, off_t bytes) {
  return static_cast<int>(attempt(
      file, 0, [&](std::size_t) { return real(fallocate, "fallocate")(file, mode, at, bytes); }));
}

int flock(int file, int operation) {
  if (setting("SQUALL_FAIL_LOCKS") == "0") return real(flock, "flock")(file, operation);
  errno = ENOSYS;
  return -1;
}

int fcntl(int file, int command, ...) {
  va_list rest;
  va_start(rest, command);
  void* const argument = va_arg(rest, void*);
  va_end(rest);
  if (command != F_SETLK || setting("SQUALL_FAIL_LOCKS") != "all")
    return real(fcntl, "fcntl")(file, command, argument);
  errno = ENOLCK;
  return -1;
}

int fsync(int file) {
  return static_cast<int>(
      attempt(file, 0, [&](std::size_t) { return real(fsync, "fsync")(file); }));
}
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
