#pragma once

#include <spmv/matrix.hpp>

#include <squall/app/cli/notes.hpp>

namespace squall::spmv {

inline constexpr std::int64_t market_block_bytes = 1 << 20;

/// Collective. Reads a Matrix Market file, plain or packed. The ranks take blocks of the text in
/// turn, so none parses or keeps more than its share. An error names the file, line and cause.
Matrix read_market(const std::string& path, const Communicator& comm,
                   std::int64_t block_bytes = market_block_bytes, const Notes& notes = {});

}  // namespace squall::spmv
