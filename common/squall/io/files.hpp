#pragma once

#include <squall/io/file_kind.hpp>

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

/// Checks that this process's limit on the size of a file allows one of `bytes`.
void require_size_allowed(const std::string& role, const std::string& path, double bytes);

/// Has the disk set aside the bytes from `first` up to `end` of an existing file, whose length
/// stays as it is. If the file system cannot do that, checks that it has the room.
void set_space_aside(const std::string& role, const std::string& path, std::int64_t first,
                     std::int64_t end);

/// Has the system begin to move these bytes of a file to the disk, and does not wait for that.
void start_flushing(const std::string& path, std::int64_t first, std::int64_t end);

/// Makes an existing file at least `bytes` long, and has the disk set the space aside if it can.
void reserve_space(const std::string& role, const std::string& path, std::int64_t bytes);

/// Checks that no two of these (role, path) pairs are one file. Empty paths are ignored.
void require_distinct(const std::vector<std::pair<std::string, std::string>>& files);

/// The whole of a small text file in UTF-8, without any byte-order mark.
std::string read_text(const std::string& role, const std::string& path, std::size_t most_bytes);

/// The name under which `path` is written until it is whole.
std::string partial_name(const std::string& path);

/// Gives partial_name(path) the mode, group and owner of `path`, or else of `earlier`, as far as
/// this user may.
void inherit_access(const std::string& path, const std::string& earlier = "");

/// Flushes partial_name(path) to the disk, and renames it to `path`. A link is followed. A file
/// that is not of this `kind` is kept under another name, with a warning.
void publish(const std::string& path, const FileKind& kind);

/// The same, but any earlier file is kept. Returns its name, if there was one.
std::string publish_keeping(const std::string& path);

/// Tells the user where an earlier file has gone.
std::string kept_text(const std::string& path, const std::string& kept);

/// Deletes the file `kept`, which was `path`, if it is of this kind. Otherwise it gives a warning.
void drop_earlier(const std::string& path, const std::string& kept, const FileKind& kind);

/// Gives `path` another name under which it will last, and returns that. Returns an empty string if
/// there is no file, or an empty one.
std::string move_aside(const std::string& path);

/// Whether two paths lead to one file, which need not exist.
bool is_same_file(const std::string& a, const std::string& b);

/// Writes a file so that a reader sees either the old one or all of the new one. If the old one has
/// been moved aside, `earlier` is its new name.
void write_text(const std::string& role, const std::string& path, std::string_view content,
                const FileKind& kind, const std::string& earlier = "");

/// Does all that write_text() does, except to replace the file.
void prove_text_writable(const std::string& role, const std::string& path);

}  // namespace squall
