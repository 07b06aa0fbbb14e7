#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace squall::spmv {

/// Where the text of a matrix comes from.
struct TextSource {
  /// Returns how many bytes it has read, which is fewer than `length` only at the end. It is never
  /// asked for an offset before the end of the last read.
  std::function<std::int64_t(std::int64_t offset, char* bytes, std::int64_t length)> read;
  double most_bytes;  ///< a bound on the length of the text
  bool is_packed;
  std::string member{};  ///< its name in an archive
  std::vector<std::string> other_members{};
};

/// The matrix in an archive, or in any compression but gzip. Only a build with libarchive has it.
std::optional<TextSource> unpack(const std::string& path);

/// The text in a plain or packed file, seen through a window that moves forwards.
class TextFile {
public:
  explicit TextFile(const std::string& path);

  /// The text from `offset`, shorter than `length` only at the end. Valid until the next call.
  std::string_view window(std::int64_t offset, std::int64_t length);

  const TextSource& source() const { return source_; }

private:
  TextSource source_;
  std::string held_;
  std::int64_t held_from_ = 0;
};

}  // namespace squall::spmv
