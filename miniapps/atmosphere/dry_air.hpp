#pragma once

namespace squall::atmosphere {

// In SI units, with the digits that miniWeather has.
inline constexpr double gravity = 9.8;
inline constexpr double cp = 1004;
inline constexpr double cv = 717;
inline constexpr double rd = 287;
inline constexpr double p0 = 1e5;

}  // namespace squall::atmosphere
