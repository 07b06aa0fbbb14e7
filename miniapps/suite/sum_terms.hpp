#pragma once

#include <squaresum/task.hpp>

namespace squall::suite {

/// For each size.
inline constexpr std::array<squaresum::RandomTerms, 3> sum_terms{
    {{std::int64_t{1} << 25, 0x1.554dc105c30d2p+23},
     {std::int64_t{1} << 28, 0x1.55543c47d6bd4p+26},
     {std::int64_t{1} << 31, 0x1.555586e53efb1p+29}}};

}  // namespace squall::suite
