#pragma once

#include <functional>
#include <string>
#include <string_view>

namespace squall {

/// Says from the start of a file whether it is of the kind that is being written. Only such a file
/// is ever replaced for good.
using FileKind = std::function<bool(std::string_view head)>;

/// Text that begins with `start`, and has `mark` somewhere.
FileKind text_with(std::string start, std::string mark);

/// That of the NetCDF file at `path`: a checkpoint, or one kind of output of one program.
FileKind kind_of_netcdf(const std::string& path);

/// It is false for a file that cannot be read.
bool is_of_kind(const std::string& path, const FileKind& kind);

}  // namespace squall
