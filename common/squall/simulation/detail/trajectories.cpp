#include <squall/simulation/detail/trajectories.hpp>

#include <squall/simulation/detail/output_layout.hpp>

#include <numeric>

namespace squall::detail {
namespace {

/// The bands of a field are asked for in order, so the first sorts the values for them all.
DeviceSource in_bands(const std::function<DeviceValues()>& sort) {
  return [sort, all = std::make_shared<DeviceValues>()](Interval band) {
    if (band.first == 0) *all = sort();
    return DeviceValues{{all->first, all->data() + band.first}, band.size};
  };
}

std::vector<std::int64_t> ids_in(const Slab& band) {
  std::vector<std::int64_t> ids(band.size());
  std::iota(ids.begin(), ids.end(), band.start[0]);
  return ids;
}

}  // namespace

DeviceSource source_of_column(ParticleSet& set, int column) {
  return in_bands([&set, column] { return set.in_order_of_ids(column); });
}

OutputChoice trajectories_of(const ParticleState& particles, bool is_single) {
  ParticleSet& set = *particles.set;
  const int dimensions = set.grid().dimensions();
  OutputChoice choice{.series_values = [] { return std::vector<double>(); },
                      .is_single = is_single};
  for (int column = 0; column < std::ssize(set.columns()); ++column) {
    const std::string& name = set.columns()[column];
    choice.fields.push_back(
        {.info = column < dimensions ? axis_info(name, name) : VariableInfo{name},
         .on_device = source_of_column(set, column),
         .is_exact = column < dimensions});
  }
  for (const auto& [info, values] : particles.samples) {
    choice.fields.push_back({.info = info, .on_device = in_bands([&set, values = values] {
                                             return set.in_order_of_ids(values());
                                           })});
  }
  return choice;
}

void describe_trajectories(NetcdfFile& file, const ParticleState& particles,
                           const OutputChoice& choice) {
  const ParticleSet& set = *particles.set;
  const std::string& ids = set.by_id().axis(0).name;
  file.add_variable<std::int64_t>(ids, {ids});
  file.set_attribute(ids, "cf_role", "trajectory_id");
  file.set_attribute(ids, "long_name", "id of the " + particles.name);
  file.set_attribute(NetcdfFile::global, "featureType", "trajectory");
  std::string coordinates = "t";
  for (int d = 0; d < set.grid().dimensions(); ++d) {
    const GridAxis& axis = set.grid().axis(d);
    coordinates += ' ' + axis.name;
    mark_axis(file, axis.name, axis.name);
    if (axis.boundary == Boundary::periodic) file.set_attribute(axis.name, "period", axis.length);
  }
  for (std::size_t n = set.grid().dimensions(); n < choice.fields.size(); ++n)
    file.set_attribute(choice.fields[n].info.name, "coordinates", coordinates);
}

void write_ids(NetcdfFile& file, const Grid& by_id) {
  for_each_band(by_id, at_centres, [&](Interval /*layers*/, const Slab& band) {
    file.write(by_id.axis(0).name, box_in_file(band, at_centres), ids_in(band).data());
  });
}

void require_ids(NetcdfFile& file, const std::string& path, const Grid& by_id) {
  for_each_band(by_id, at_centres, [&](Interval /*layers*/, const Slab& band) {
    std::vector<std::int64_t> stored(band.size());
    file.read(by_id.axis(0).name, box_in_file(band, at_centres), stored.data());
    file.comm().all_succeed([&] {
      require(stored == ids_in(band), "cannot append to ", path,
              ": its trajectories are no longer in the order of their ids");
    });
  });
}

}  // namespace squall::detail
