#pragma once

// Readers for the small text files in /proc and /sys.

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <optional>
#include <sstream>
#include <string>

namespace squall {

/// The rest of the first line of `path` that starts with `key`.
inline std::optional<std::string> read_after(const std::filesystem::path& path,
                                             const std::string& key) {
  std::ifstream file(path);
  for (std::string line; std::getline(file, line);) {
    if (!line.starts_with(key)) continue;
    return line.substr(std::min(line.size(), line.find_first_not_of(" \t:", key.size())));
  }
  return std::nullopt;
}

/// The number with which that rest begins.
inline std::optional<std::size_t> read_number(const std::filesystem::path& path,
                                              const std::string& key = "") {
  std::istringstream rest(read_after(path, key).value_or(""));
  std::size_t number = 0;
  return rest >> number ? std::optional(number) : std::nullopt;
}

}  // namespace squall
