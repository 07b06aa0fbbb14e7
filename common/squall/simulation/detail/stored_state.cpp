#include <squall/simulation/detail/stored_state.hpp>

#include <squall/simulation/detail/trajectories.hpp>

namespace squall::detail {
namespace {

// The attributes that hold the checksums.
constexpr const char* of_fields = "checksum";
constexpr const char* of_tallies = "tallies_checksum";
constexpr const char* of_particles = "particles_checksum";

bool has_checksum(const NetcdfFile& file, const char* name, std::uint64_t digest) {
  return !file.comm().any(file.text_attribute(NetcdfFile::global, name) != digest_text(digest));
}

std::string stored_name(const ParticleState& particles, std::size_t column) {
  return text(particles.name, '_', particles.set->columns()[column]);
}

void read_part(NetcdfFile& file, const std::string& path, const char* checksum, const Grid& grid,
               const std::vector<StateField>& fields) {
  StoredFields stored;
  for (const auto& [field, info] : fields) {
    read_field(file, info.name, grid, *field);
    stored.emplace_back(info.name, field->faces);
  }
  // A branch into single precision rounds the values, so then only the file itself can tell.
  if (!has_checksum(file, checksum, digest_of(grid, fields_of(fields))) &&
      !has_checksum(file, checksum, stored_digest(file, grid, stored)))
    throw SharedError(
        text("the checkpoint ", path, " is damaged: its data does not match its checksum"));
}

}  // namespace

StoredState::StoredState(const Setup& run) {
  const Simulation& simulation = run.simulation;
  add_fields(run, of_fields, simulation.state);
  if (!simulation.tallies.empty()) add_fields(run, of_tallies, simulation.tallies);
  ParticleSet* const set = simulation.particles.set;
  if (set == nullptr) return;
  std::vector<FieldSet::Member> members;
  members.reserve(set->columns().size());
  for (int column = 0; column < std::ssize(set->columns()); ++column)
    members.push_back({stored_name(simulation.particles, column), at_centres, false,
                       source_of_column(*set, column)});
  add(run, of_particles, set->by_id(), members, [set] { return set->digest(); });
}

void StoredState::add_fields(const Setup& run, const char* checksum,
                             const std::vector<StateField>& fields) {
  std::vector<FieldSet::Member> members;
  members.reserve(fields.size());
  for (const StateField& each : fields) {
    members.push_back({each.info.name, each.field->faces, each.field->is_single,
                       [&run, field = each.field](Interval layers) {
                         return layers_on_device(run.grid(), *field, layers, run.instance);
                       }});
  }
  add(run, checksum, run.grid(), members,
      [&run, list = fields_of(fields)] { return digest_of(run.grid(), list, run.instance); });
}

void StoredState::add(const Setup& run, const char* checksum, const Grid& grid,
                      const std::vector<FieldSet::Member>& members,
                      std::function<std::uint64_t()> digest) {
  for (const FieldSet::Member& member : members) {
    double bytes = member.is_single ? 4 : 8;
    for (int d = 0; d < grid.dimensions(); ++d)
      bytes *= static_cast<double>(grid.total(d, member.faces));
    file_bytes_ += bytes;
  }
  parts_.push_back({checksum, {grid, members, run.instance}, std::move(digest)});
}

std::vector<FieldSet*> StoredState::sets() {
  std::vector<FieldSet*> all;
  for (Part& part : parts_) all.push_back(&part.fields);
  return all;
}

Fields StoredState::checksums() const {
  Fields all;
  for (const Part& part : parts_) all.emplace_back(part.checksum, digest_text(part.digest()));
  return all;
}

void StoredState::take_snapshot() {
  for (Part& part : parts_) part.fields.take_snapshot();
}

void StoredState::define(NetcdfFile& file) const {
  for (const Part& part : parts_) part.fields.define(file);
}

void StoredState::write(NetcdfFile& file, bool from_snapshot) {
  for (Part& part : parts_) part.fields.write(file, {}, from_snapshot);
}

bool StoredState::matches_checksums(NetcdfFile& file) const {
  return std::ranges::all_of(parts_, [&](const Part& part) {
    return has_checksum(file, part.checksum,
                        stored_digest(file, part.fields.grid(), part.fields.names_and_faces()));
  });
}

bool read_checkpoint_state(const std::string& path, const Simulation& simulation,
                           bool with_particles) {
  const ScopedTimer timer("restart");
  NetcdfFile file(simulation.grid.comm(), path, NetcdfFile::Mode::read);
  file.require_whole();
  read_part(file, path, of_fields, simulation.grid, simulation.state);
  if (ParticleSet* const set = simulation.particles.set; set != nullptr && with_particles) {
    const std::vector<FieldView> views = set->deal_out();
    std::vector<StateField> columns;
    columns.reserve(views.size());
    for (const FieldView& view : views)
      columns.push_back({&view, {stored_name(simulation.particles, columns.size())}});
    read_part(file, path, of_particles, set->by_id(), columns);
    set->migrate();
  }
  if (simulation.tallies.empty()) return true;
  if (!file.text_attribute(NetcdfFile::global, of_tallies)) return false;
  read_part(file, path, of_tallies, simulation.grid, simulation.tallies);
  return true;
}

}  // namespace squall::detail
