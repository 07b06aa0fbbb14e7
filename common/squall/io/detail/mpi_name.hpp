#pragma once

#include <squall/comm/communicator.hpp>
#include <squall/io/detail/descriptor.hpp>

namespace squall::detail {

/// A name for a file that MPI-IO can take. It reads what comes before a colon as a kind of file
/// system, and Open MPI fails on a long path or one of a single letter. Such a file is therefore
/// opened here, and MPI-IO gets /dev/fd/N.
class MpiName {
public:
  /// Collective. With `create`, a file that is not there may be made.
  MpiName(const Communicator& comm, const std::string& path, bool create);

  const char* c_str() const { return name_.c_str(); }

private:
  std::string name_;
  Descriptor file_;
};

}  // namespace squall::detail
