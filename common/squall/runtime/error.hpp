#pragma once

#include <sstream>
#include <stdexcept>
#include <string>
#include <string_view>

namespace squall {

/// The one exception type of the project. Its message names the cause and the offending value.
class Error : public std::runtime_error {
public:
  using std::runtime_error::runtime_error;
};

/// Joins anything that can be streamed into a string.
template <class... Parts> std::string text(const Parts&... parts) {
  std::ostringstream stream;
  stream.precision(12);
  (stream << ... << parts);
  return stream.str();
}

/// Throws an Error whose message is `parts` joined.
template <class... Parts> [[noreturn]] void fail(const Parts&... parts) {
  throw Error(text(parts...));
}

/// A precondition that is checked in every build.
template <class... Parts> void require(bool condition, const Parts&... parts) {
  if (!condition) fail(parts...);
}

/// Text from a file, made fit for a message: of limited length, and in printable ASCII.
std::string printable(std::string_view words, std::size_t most = 200);

/// A byte count for people, such as "1.5 GiB".
std::string bytes_text(double bytes);

}  // namespace squall
