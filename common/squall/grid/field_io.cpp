#include <squall/grid/field_io.hpp>

#include <squall/io/detail/big_endian.hpp>
#include <squall/math/digest.hpp>

#include <future>

namespace squall {
namespace {

/// Something that has an entry for each axis of the grid, as a file has it.
template <class T> std::vector<T> in_file(std::vector<T> entries, int faces) {
  if (faces == on_floor) entries.erase(entries.begin());
  return entries;
}

void read_bands(NetcdfFile& file, const std::string& name, const Grid& grid, int faces,
                const std::function<void(Interval, const Slab&, std::vector<double>&)>& use) {
  file.comm().all_succeed([&] {
    std::vector<std::int64_t> shape(grid.dimensions());
    for (int d = 0; d < grid.dimensions(); ++d) shape[d] = grid.total(d, faces);
    require(file.whole(name).count == in_file(shape, faces), "the variable ", name,
            " is of another grid");
  });
  const bool has_doubles = file.describe(name).type == StoredType::float64;
  std::vector<double> values;
  for_each_band(grid, faces, [&](Interval layers, const Slab& box) {
    values.resize(box.size());
    if (has_doubles) {
      file.read_as_stored(name, box_in_file(box, faces), values.data());
      for (double& value : values)
        value = std::bit_cast<double>(detail::big_endian(std::bit_cast<std::uint64_t>(value)));
    } else {
      file.read(name, box_in_file(box, faces), values.data());
    }
    use(layers, box, values);
  });
}

/// Of field number `field` among so many.
std::uint64_t digest_of_band(const Grid& grid, int faces, const Slab& box,
                             const std::vector<double>& values, std::int64_t field,
                             std::int64_t fields) {
  std::uint64_t digest = 0;
  const std::int64_t row_length = box.count.back();
  for (std::int64_t n = 0; n < box.size(); n += row_length) {
    std::int64_t position = 0;  // of the row's first value
    for (std::int64_t d = grid.dimensions() - 1, rest = n, stride = 1; d >= 0; --d) {
      position += (box.start[d] + rest % box.count[d]) * stride;
      rest /= box.count[d];
      stride *= grid.total(static_cast<int>(d), faces);
    }
    for (std::int64_t i = 0; i < row_length; ++i)
      digest += digest_term((position + i) * fields + field, values[n + i]);
  }
  return digest;
}

}  // namespace

std::vector<std::string> dimensions_of(const Grid& grid, int faces) {
  std::vector<std::string> names(grid.dimensions());
  for (int d = 0; d < grid.dimensions(); ++d)
    names[d] = grid.axis(d).name + (is_on_faces(faces, d) ? "_face" : "");
  return in_file(names, faces);
}

void define_field(NetcdfFile& file, const std::string& name, const Grid& grid, int faces,
                  const std::string& records, bool is_single) {
  std::vector<std::string> dimensions = dimensions_of(grid, faces);
  int d = faces == on_floor ? 1 : 0;
  for (const std::string& dimension : dimensions) {
    if (!file.dimension(dimension)) file.add_dimension(dimension, grid.total(d, faces));
    ++d;
  }
  if (!records.empty()) dimensions.insert(dimensions.begin(), records);
  if (is_single) {
    file.add_variable<float>(name, dimensions);
  } else {
    file.add_variable<double>(name, dimensions);
  }
}

void for_each_band(const Grid& grid, int faces,
                   const std::function<void(Interval layers, Slab box)>& visit) {
  constexpr std::int64_t cells_a_band = 1 << 19;
  Slab block;
  std::int64_t fewest_cells = 1;
  for (int d = 0; d < grid.dimensions(); ++d) {
    block.start.push_back(grid.own(d, faces).first);
    block.count.push_back(grid.own(d, faces).size);
    fewest_cells *= grid.split(d).smallest_part();
  }
  const std::int64_t most = faces == on_floor ? 1 : grid.split(0).smallest_part();
  const std::int64_t bands =
      std::min(fewest_cells / cells_a_band + 1, std::max<std::int64_t>(most, 1));
  for (std::int64_t band = 0; band < bands; ++band) {
    const Interval layers = share_of(block.count[0], bands, band);
    Slab box = block;
    box.start[0] += layers.first;
    box.count[0] = layers.size;
    visit(layers, box);
  }
}

DeviceSource device_source(const LayerSource& source) {
  return [source](Interval layers) { return from_host(source(layers)); };
}

DeviceValues band_of(const DeviceSource& source, Interval layers, const Slab& box) {
  DeviceValues values = source(layers);
  require(values.count == box.size(), "a field's source gives ", values.count,
          " values for a band of ", box.size());
  return values;
}

Slab box_in_file(const Slab& box, int faces, std::optional<std::int64_t> record) {
  Slab stored{in_file(box.start, faces), in_file(box.count, faces)};
  if (box.size() == 0) stored.start[0] = stored.count[0] = 0;
  if (record) {
    stored.start.insert(stored.start.begin(), *record);
    stored.count.insert(stored.count.begin(), 1);
  }
  return stored;
}

void write_field(NetcdfFile& file, const std::string& name, const Grid& grid, int faces,
                 const DeviceSource& source, std::optional<std::int64_t> record,
                 StoredValues& buffer, const ExecInstance& on) {
  const StoredType type = file.describe(name).type;
  const bool is_single = type == StoredType::float32;
  // Only PnetCDF can add a record.
  const bool is_direct = (is_single || type == StoredType::float64) &&
                         (!record || *record < file.whole(name).count.at(0));
  for_each_band(grid, faces, [&](Interval layers, const Slab& band) {
    const DeviceValues values = band_of(source, layers, band);
    const Slab box = box_in_file(band, faces, record);
    if (!is_direct) {
      const std::vector<double> copy = to_host(values, on);
      if (!is_single) return file.write(name, box, copy.data());
      return file.write(name, box, std::vector<float>(copy.begin(), copy.end()).data());
    }
    buffer.reserve(8 * values.count);
    buffer.put(0, values, is_single, on);
    StoredValues::wait(on);
    file.write_as_stored(name, box, buffer.data());
  });
}

void write_field(NetcdfFile& file, const std::string& name, const Grid& grid, int faces,
                 const LayerSource& source, std::optional<std::int64_t> record) {
  StoredValues buffer;
  write_field(file, name, grid, faces, device_source(source), record, buffer);
}

void write_field(NetcdfFile& file, const std::string& name, const Grid& grid,
                 const FieldView& field, std::optional<std::int64_t> record) {
  StoredValues buffer;
  const auto source = [&](Interval layers) { return layers_on_device(grid, field, layers); };
  write_field(file, name, grid, field.faces, source, record, buffer);
}

void read_field(NetcdfFile& file, const std::string& name, const Grid& grid,
                const FieldView& field) {
  read_bands(file, name, grid, field.faces,
             [&](Interval layers, const Slab& /*box*/, const std::vector<double>& values) {
               set_layers(grid, field, layers, values);
             });
}

std::uint64_t stored_digest(NetcdfFile& file, const Grid& grid,
                            const std::vector<std::pair<std::string, int>>& fields) {
  // Another thread digests each band while this one reads the next.
  std::uint64_t digest = 0;
  std::vector<double> band;
  std::future<std::uint64_t> of_band;
  const std::int64_t count = std::ssize(fields);
  for (std::int64_t f = 0; f < count; ++f) {
    const int faces = fields[f].second;
    const auto add = [&](Interval /*layers*/, const Slab& box, std::vector<double>& values) {
      if (of_band.valid()) digest += of_band.get();
      band.swap(values);
      const auto work = [&, box, faces, f] {
        return digest_of_band(grid, faces, box, band, f, count);
      };
      of_band = box.size() < (1 << 16) ? std::async(std::launch::deferred, work) : std::async(work);
    };
    read_bands(file, fields[f].first, grid, faces, add);
  }
  if (of_band.valid()) digest += of_band.get();
  return file.comm().sum(digest);
}

}  // namespace squall
