#pragma once

#include <spmv/matrix.hpp>

namespace squall::spmv {

/// Collective. Reads a Matrix Market file, plain or packed. The ranks take blocks of the text in
/// turn, so none parses or keeps more than its share. An error names the file, line and cause.
Matrix read_market(const std::string& path, const Communicator& comm,
                   std::int64_t block_bytes = 1 << 20);

}  // namespace squall::spmv
