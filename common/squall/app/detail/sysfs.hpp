#pragma once

// Readers for the counters in /sys. What is absent reads as nothing.

#include <squall/app/probe/counters.hpp>

#include <squall/runtime/system_files.hpp>

namespace squall::sysfs_files {

using Path = std::filesystem::path;
using Reading = Counters::Reading;

/// The number at the start of a file.
inline Reading number_in(const Path& path, double divisor = 1) {
  std::ifstream file(path);
  double number = 0;
  return file >> number ? Reading(number / divisor) : std::nullopt;
}

inline std::string line_in(const Path& path) { return read_after(path, "").value_or(""); }

inline std::vector<Path> entries_of(const Path& folder) {
  std::error_code absent;
  return {std::filesystem::directory_iterator(folder, absent), {}};
}

inline void add_to(Reading& sum, Reading term) {
  if (term) sum = sum.value_or(0) + *term;
}

}  // namespace squall::sysfs_files
