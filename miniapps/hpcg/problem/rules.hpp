#pragma once

// The sizes that HPCG allows, and those that it asks of a submission.

#include <hpcg/problem/geometry.hpp>

namespace squall::hpcg {

inline constexpr int reference_iterations = 50;
inline constexpr int most_iterations = 500;

inline constexpr double submission_seconds = 1800;
inline constexpr double submission_memory_share = 0.25;
/// What the reference program needs, by which that share is counted.
inline constexpr double counted_bytes_a_row = 715;

inline constexpr std::int64_t most_side = 100'000;
inline constexpr double most_seconds = 1e7;

/// Why a rank's box cannot have this side, with the nearest good ones. It is empty for a good one.
std::string flaw_of_side(std::int64_t side);

/// Throws unless a rank's box may have this shape.
void require_good_box(const Point& sides);

/// The most that a rank's run needs of the device's memory.
double bytes_needed(const Point& sides);

/// The side of the smallest cube that counts as so many bytes.
std::int64_t side_to_fill(double bytes);

/// The box of so many ranks that is nearest to a cube, and has the `given` sides that are not 0.
/// Throws if there is none that HPCG allows.
Point arrange_ranks(const Point& given, int ranks);

}  // namespace squall::hpcg
