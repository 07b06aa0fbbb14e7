#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

/// Plain files, on one rank. Every function throws an Error that names the path and the cause.
namespace squall {

/// Checks that `path` is a regular file that can be read. `role` is what to call it, as in "deck".
void require_readable(const std::string& role, const std::string& path);

/// Checks that a regular file can be made or replaced at `path`, and leaves what is there alone.
void require_writable(const std::string& role, const std::string& path);

/// Checks that the disk which holds `path` has room for `bytes` more.
void require_space(const std::string& role, const std::string& path, double bytes);

/// Makes an existing file at least `bytes` long, and has the disk set the space aside if it can.
/// Some MPI-IO libraries do not report a write that falls short, so a full disk must show here.
void reserve_space(const std::string& role, const std::string& path, std::int64_t bytes);

/// Checks that no two of these (role, path) pairs are one file. Empty paths are ignored.
void require_distinct(const std::vector<std::pair<std::string, std::string>>& files);

/// The whole of a small text file in UTF-8, without any byte-order mark.
std::string read_text(const std::string& role, const std::string& path, std::size_t most_bytes);

/// The name under which `path` is written until it is whole.
std::string partial_name(const std::string& path);

/// Flushes partial_name(path) to the disk, and renames it to `path`.
void publish(const std::string& path);

/// Writes a file so that a reader sees either the old one or all of the new one.
void write_text(const std::string& role, const std::string& path, std::string_view content);

}  // namespace squall
