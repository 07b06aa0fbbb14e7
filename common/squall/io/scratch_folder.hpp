#pragma once

#include <squall/comm/communicator.hpp>

#include <cstdlib>
#include <cstring>
#include <filesystem>

namespace squall {

/// A new folder in the working folder, for all ranks. Rank 0 removes it with all that it holds.
class ScratchFolder {
public:
  /// Collective.
  ScratchFolder(const Communicator& comm, const std::string& prefix)
      : path_(prefix + "-XXXXXX"), owns_(comm.is_root()) {
    comm.on_root([&] {
      require(mkdtemp(path_.data()) != nullptr,
              "cannot make a folder here: ", std::strerror(errno));
    });
    path_ = comm.broadcast(path_);
  }
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder() {
    std::error_code absent;
    if (owns_) std::filesystem::remove_all(path_, absent);
  }

  /// It is relative to the working folder.
  const std::string& path() const { return path_; }

private:
  std::string path_;
  bool owns_;
};

}  // namespace squall
