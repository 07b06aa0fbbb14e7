#pragma once

#include <spmv/matrix.hpp>

#include <squall/app/cli/notes.hpp>

#include <optional>

namespace squall::spmv {

inline constexpr std::int64_t market_block_bytes = 1 << 20;

/// Collective. Reads a Matrix Market file, plain or packed. The ranks take blocks of the text in
/// turn, so none parses or keeps more than its share. An error names the file, line and cause.
Matrix read_market(const std::string& path, const Communicator& comm,
                   std::int64_t block_bytes = market_block_bytes, const Notes& notes = {});

/// What a file's header declares. The entries include the mirror images.
struct MarketSize {
  MatrixShape shape;
  double entries;
};

struct MarketPreview {
  MarketSize size;
  std::optional<Matrix> matrix;
};

/// Collective, and needs no Kokkos. Reads the header, and the rest if that takes at most so much
/// memory.
MarketPreview preview_market(const std::string& path, const Communicator& comm, double most_bytes);

}  // namespace squall::spmv
