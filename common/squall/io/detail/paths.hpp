#pragma once

#include <string>

namespace squall {

/// The absolute path of the file that `path` leads to, through any links, even if it is not there.
std::string resolved_path(const std::string& path);

/// A path beside that file, whose name has a prefix and a suffix. If that name would be too long,
/// part of it is replaced by a hash.
std::string path_beside(const std::string& path, const std::string& prefix,
                        const std::string& suffix);

}  // namespace squall
