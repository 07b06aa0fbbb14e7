#pragma once

#include <hpcg/problem/rules.hpp>

#include <squall/app/cli/notes.hpp>
#include <squall/comm/communicator.hpp>

#include <optional>

namespace squall::hpcg {

/// What the user has asked for. A side of 0 was not given.
struct Request {
  Point sides{};
  Point ranks{};
  std::optional<double> seconds{};
  std::optional<double> memory_share{};  ///< in place of the sides
  std::string dat{};                     ///< a file that gives what is missing here
};

/// What the text of an hpcg.dat asks for. Errors name `path` and the line.
Request parse_dat(const std::string& content, const std::string& path);

/// Collective. Takes what is missing from the file, or else assumes it. The result has its seconds,
/// and either good sides or a share of the memory.
Request complete(Request request, const Communicator& comm, const Notes& notes);

}  // namespace squall::hpcg
