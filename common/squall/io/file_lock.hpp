#pragma once

#include <squall/io/detail/descriptor.hpp>
#include <squall/runtime/error.hpp>

namespace squall {

/// The sole right to write a file, for as long as this exists or its process lives. It is a lock on
/// a hidden file beside that one. On a file system without locks, it protects nothing.
class FileLock {
public:
  /// The error for a file that another run is writing.
  class Taken : public Error {
  public:
    using Error::Error;
  };

  /// Throws Taken if another run holds it. `role` is what to call the file, as in "report".
  FileLock(const std::string& role, const std::string& path);
  FileLock(const FileLock&) = delete;
  FileLock& operator=(const FileLock&) = delete;
  ~FileLock();

  /// It is false on such a file system.
  bool is_held() const { return is_held_; }

private:
  std::string lock_path_;
  detail::Descriptor lock_;
  bool is_held_ = false;
};

}  // namespace squall
