#pragma once

// The variables of an output file, and where their values come from.

#include <weather/background.hpp>
#include <weather/solver.hpp>

#include <array>

namespace squall::weather {

struct Description {
  const char* name;
  const char* units;
  const char* long_name;
  const char* standard_name = "";  ///< CF has none for a departure
};

/// The state, over (t, z, x), in the order of Variable. Every output file has these.
inline constexpr std::array<Description, variables> output_fields{
    {{"dens", "kg m-3", "density departure"},
     {"uwnd", "m s-1", "horizontal wind", "x_wind"},
     {"wwnd", "m s-1", "vertical wind", "upward_air_velocity"},
     {"theta", "K", "potential temperature departure"}}};

// The oldest files have none of the others, and a restart appends to them without these.

inline constexpr Description pressure_field{"pressure", "Pa", "pressure departure"};

/// The background, over (z).
inline constexpr std::array<std::pair<Description, double Background::*>, 4> output_profiles{
    {{{"dens_background", "kg m-3", "background density", "air_density"}, &Background::rho},
     {{"theta_background", "K", "background potential temperature", "air_potential_temperature"},
      &Background::theta},
     {{"pressure_background", "Pa", "background pressure", "air_pressure"}, &Background::pressure},
     {{"uwnd_background", "m s-1", "background wind"}, &Background::wind}}};

/// The time series, over (t). The totals are for each metre across the plane.
inline constexpr std::array<Description, 8> output_series{
    {{"mass", "kg m-1", "total mass"},
     {"energy", "J m-1", "total kinetic, internal and potential energy"},
     {"u_min", "m s-1", "least horizontal wind"},
     {"u_max", "m s-1", "greatest horizontal wind"},
     {"w_min", "m s-1", "least vertical wind"},
     {"w_max", "m s-1", "greatest vertical wind"},
     {"theta_min", "K", "least potential temperature departure"},
     {"theta_max", "K", "greatest potential temperature departure"}}};

/// Collective. The present value of each series.
inline std::array<double, output_series.size()> series_values(const Solver& solver) {
  const double area = solver.problem().dx() * solver.problem().dz();
  const Totals totals = solver.totals();
  const Extremes u = solver.extremes(rho_u);
  const Extremes w = solver.extremes(rho_w);
  const Extremes theta = solver.extremes(rho_theta);
  return {totals.mass * area, totals.energy * area, u.min, u.max, w.min, w.max, theta.min,
          theta.max};
}

}  // namespace squall::weather
