#pragma once

/// The constants of moist air, in SI units, with the digits that WRF has.
namespace squall::atmosphere::moist {

inline constexpr double gravity = 9.81;
inline constexpr double rd = 287;
inline constexpr double rv = 461.5;
inline constexpr double cp = 1004.5;
inline constexpr double p0 = 1e5;
inline constexpr double lv = 2.5e6;  ///< the latent heat of condensation

inline constexpr double cp_over_cv = cp / (cp - rd);
inline constexpr double rv_over_rd = rv / rd;

}  // namespace squall::atmosphere::moist
