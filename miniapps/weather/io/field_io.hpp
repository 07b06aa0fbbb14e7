#pragma once

// Moves one field between the solver and a file, a band of rows at a time, so that I/O needs
// little memory. All of it is collective.

#include <weather/solver.hpp>

#include <squall/io/netcdf.hpp>

#include <optional>

namespace squall::weather {

/// Writes a variable over (z, x), or one record of a variable over (t, z, x).
void write_field(NetcdfFile& file, const std::string& name, const Solver& solver, Variable variable,
                 Form form, std::optional<std::int64_t> record = {});

/// Reads a conserved variable over (z, x) and returns its part of the digest. With `into`, it also
/// becomes that solver's state.
std::uint64_t read_field(NetcdfFile& file, const std::string& name, const Solver& solver,
                         Variable variable, Solver* into);

}  // namespace squall::weather
