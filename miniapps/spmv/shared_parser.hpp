#pragma once

#include <spmv/market_syntax.hpp>

namespace squall::spmv {

/// Does what parse_entries() does, on all of the host's threads.
class SharedParser {
public:
  ParsedLines parse(std::string_view lines, const MarketHeader& header, std::int64_t most,
                    std::vector<Entry>& entries);

private:
  struct alignas(128) Share {  // No two threads write to one cache line.
    std::string_view lines;
    ParsedLines parsed;
    std::vector<Entry> entries;  // kept between calls, for its memory
  };
  std::vector<Share> shares_;
};

}  // namespace squall::spmv
