#pragma once

#include <cstdint>
#include <string>
#include <string_view>

struct gzFile_s;

namespace squall::spmv {

/// A plain or gzipped file, seen through a window that is cheap to move forwards.
class TextFile {
public:
  explicit TextFile(const std::string& path);
  TextFile(const TextFile&) = delete;
  TextFile& operator=(const TextFile&) = delete;
  ~TextFile();

  /// The text from `offset`, shorter than `length` only at the end. Valid until the next call.
  std::string_view window(std::int64_t offset, std::int64_t length);

  /// A bound on the length of the text.
  double most_bytes() const { return most_bytes_; }

private:
  gzFile_s* file_;
  double most_bytes_;
  std::string held_;
  std::int64_t held_from_ = 0;
};

}  // namespace squall::spmv
