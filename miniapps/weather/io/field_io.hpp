#pragma once

// Moves one field between the solver and a file, a band of rows at a time, so that I/O needs
// little memory. All of it is collective.

#include <weather/solver.hpp>

#include <squall/io/netcdf.hpp>

#include <optional>

namespace squall::weather {

/// Calls `visit` for each band, with its rows in the block and its box in the whole grid. All ranks
/// have the same number of bands, and some may be empty.
void for_each_band(const Solver& solver, const std::function<void(Interval rows, Slab box)>& visit);

/// Gives the values in some rows of this rank's block.
using RowSource = std::function<std::vector<double>(Interval rows)>;

/// Writes a variable over (z, x), or one record of a variable over (t, z, x).
void write_field(NetcdfFile& file, const std::string& name, const Solver& solver,
                 const RowSource& source, std::optional<std::int64_t> record = {});

/// Reads a conserved variable over (z, x) and returns its part of the digest. With `into`, it also
/// becomes that solver's state.
std::uint64_t read_field(NetcdfFile& file, const std::string& name, const Solver& solver,
                         Variable variable, Solver* into);

}  // namespace squall::weather
