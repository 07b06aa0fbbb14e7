#pragma once

// Moves fields between a grid and a NetCDF file, in a way that does not depend on the split. It
// takes a band of layers at a time, and so needs little memory. All of it is collective.

#include <squall/grid/stored_values.hpp>
#include <squall/io/netcdf.hpp>

#include <optional>

namespace squall {

/// The dimensions of a field on these faces. They are named after the axes, with `_face` added for
/// each across which the faces lie.
std::vector<std::string> dimensions_of(const Grid& grid, int faces = at_centres);

/// Adds a variable of doubles or floats for a field, and any of its dimensions that the file lacks.
/// With `records`, that dimension comes first.
void define_field(NetcdfFile& file, const std::string& name, const Grid& grid,
                  int faces = at_centres, const std::string& records = "", bool is_single = false);

/// Calls `visit` for each band, with its layers in the block and its box in the whole grid. All
/// ranks have the same number of bands.
void for_each_band(const Grid& grid, int faces,
                   const std::function<void(Interval layers, Slab box)>& visit);

/// Gives the values of some layers of this rank's block, as get_layers() does.
using LayerSource = std::function<std::vector<double>(Interval layers)>;

/// The same values for the device.
DeviceSource device_source(const LayerSource& source);

/// The values of a band. Throws unless the source gives as many as its box has.
DeviceValues band_of(const DeviceSource& source, Interval layers, const Slab& box);

/// A band's box in its variable, or in one record of that.
Slab box_in_file(const Slab& box, int faces, std::optional<std::int64_t> record = {});

/// Writes a whole variable, or one record of it. For a variable of floats it rounds the values.
void write_field(NetcdfFile& file, const std::string& name, const Grid& grid, int faces,
                 const LayerSource& source, std::optional<std::int64_t> record = {});
void write_field(NetcdfFile& file, const std::string& name, const Grid& grid,
                 const FieldView& field, std::optional<std::int64_t> record = {});

/// The same from the device, through a `buffer` that may serve many calls.
void write_field(NetcdfFile& file, const std::string& name, const Grid& grid, int faces,
                 const DeviceSource& source, std::optional<std::int64_t> record,
                 StoredValues& buffer, const ExecInstance& on = {});

/// Fills a field from a variable without records. Throws if that has another shape.
void read_field(NetcdfFile& file, const std::string& name, const Grid& grid,
                const FieldView& field);

/// What digest_of() would give after read_field() of each of these (name, faces).
std::uint64_t stored_digest(NetcdfFile& file, const Grid& grid,
                            const std::vector<std::pair<std::string, int>>& fields);

}  // namespace squall
