#pragma once

#include <cstdint>
#include <string>

struct gzFile_s;

namespace squall::spmv {

/// The bytes of a file, inflated if it is gzipped. Unlike libarchive, zlib verifies gzip's
/// checksum.
class GzipFile {
public:
  explicit GzipFile(const std::string& path);
  GzipFile(const GzipFile&) = delete;
  GzipFile& operator=(const GzipFile&) = delete;
  ~GzipFile();

  /// Returns how many bytes it has read, which is fewer than `length` only at the end.
  std::int64_t read(char* bytes, std::int64_t length);
  void seek(std::int64_t offset);
  std::int64_t offset() const;

  bool is_gzipped() const;
  std::int64_t stored_bytes() const { return stored_bytes_; }

private:
  std::int64_t stored_bytes_;
  gzFile_s* file_;
};

}  // namespace squall::spmv
