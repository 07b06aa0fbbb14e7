#pragma once

// What an output file holds. Both functions are collective.

#include <weather/weather.hpp>

#include <squall/io/netcdf.hpp>

#include <array>

namespace squall::weather {

struct Description {
  const char* name;
  const char* units;
  const char* long_name;
};

inline constexpr std::array<Description, variables> output_fields{
    {{"dens", "kg m-3", "density departure"},
     {"uwnd", "m s-1", "horizontal wind"},
     {"wwnd", "m s-1", "vertical wind"},
     {"theta", "K", "potential temperature departure"}}};

/// Writes all of a new file but its records.
void define_output(NetcdfFile& file, const Config& config, const Communicator& comm);

/// Throws unless this run's records would mean the same as those that the file has. Another tool
/// may have packed, cropped or reordered it since it was written.
void require_appendable(NetcdfFile& file, const Config& config, const Communicator& comm);

}  // namespace squall::weather
