#pragma once

#include <squall/comm/communicator.hpp>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <unistd.h>

#include <filesystem>

namespace squall::test {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

inline Communicator world() { return Communicator(MPI_COMM_WORLD); }
inline Communicator alone() { return Communicator(MPI_COMM_SELF); }

/// The message of the Error that `work` throws.
template <class Work> std::string error_of(const Work& work) {
  try {
    work();
  } catch (const Error& error) {
    return error.what();
  }
  return "[nothing was thrown]";
}

/// A folder that all ranks share, and that goes when they are done with it.
class Scratch {
public:
  Scratch()
      : folder_(world().broadcast(std::filesystem::temp_directory_path() /
                                  text("squall-test-", getpid()))) {
    world().on_root([&] { std::filesystem::create_directory(folder_); });
  }
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch() {
    MPI_Barrier(MPI_COMM_WORLD);
    std::error_code ignored;
    std::filesystem::remove_all(folder_, ignored);
    MPI_Barrier(MPI_COMM_WORLD);
  }

  std::string operator/(const std::string& name) const { return folder_ / name; }

private:
  std::filesystem::path folder_;
};

/// The folder of outside reference files, or an empty string.
inline std::string reference_folder() {
  const char* const folder = std::getenv("SQUALL_REFERENCE_DIR");
  return folder != nullptr ? folder : "";
}

}  // namespace squall::test
