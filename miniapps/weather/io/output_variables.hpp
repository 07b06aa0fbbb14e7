#pragma once

// The variables of an output file, and where their values come from.

#include <weather/problem/background.hpp>
#include <weather/solver/solver.hpp>

#include <squall/simulation/simulation.hpp>

#include <array>

namespace squall::weather {

struct OutputVariable {
  const char* name;
  const char* units;
  const char* long_name;
  const char* standard_name = "";  ///< CF has none for a departure

  VariableInfo info() const { return {name, units, long_name, standard_name}; }
};

/// The state, over (t, z, x), in the order of Variable. Every output file has these.
inline constexpr std::array<OutputVariable, variables> output_fields{
    {{"dens", "kg m-3", "density departure"},
     {"uwnd", "m s-1", "horizontal wind", "x_wind"},
     {"wwnd", "m s-1", "vertical wind", "upward_air_velocity"},
     {"theta", "K", "potential temperature departure"}}};

// The oldest files have none of the others, and a restart appends to them without these.

inline constexpr OutputVariable pressure_field{"pressure", "Pa", "pressure departure"};

/// The background, over (z).
inline constexpr std::array<std::pair<OutputVariable, double Background::*>, 4> output_profiles{
    {{{"dens_background", "kg m-3", "background density", "air_density"}, &Background::rho},
     {{"theta_background", "K", "background potential temperature", "air_potential_temperature"},
      &Background::theta},
     {{"pressure_background", "Pa", "background pressure", "air_pressure"}, &Background::pressure},
     {{"uwnd_background", "m s-1", "background wind"}, &Background::wind}}};

/// The time series, over (t). The totals are for each metre across the plane.
inline constexpr std::array<OutputVariable, 8> output_series{
    {{"mass", "kg m-1", "total mass"},
     {"energy", "J m-1", "total kinetic, internal and potential energy"},
     {"u_min", "m s-1", "least horizontal wind"},
     {"u_max", "m s-1", "greatest horizontal wind"},
     {"w_min", "m s-1", "least vertical wind"},
     {"w_max", "m s-1", "greatest vertical wind"},
     {"theta_min", "K", "least potential temperature departure"},
     {"theta_max", "K", "greatest potential temperature departure"}}};

/// The output of a solver, which must outlive it.
OutputChoice output_of(const Solver& solver);

}  // namespace squall::weather
