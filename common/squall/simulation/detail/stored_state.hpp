#pragma once

#include <squall/simulation/detail/field_set.hpp>
#include <squall/simulation/detail/setup.hpp>

#include <list>

namespace squall::detail {

/// The variables of a checkpoint: the state's fields, and any tallies and particles. Each of these
/// parts has a checksum of its own. All of it is collective.
class StoredState {
public:
  explicit StoredState(const Setup& run);

  std::vector<FieldSet*> sets();
  /// Of all ranks' values in the file.
  double file_bytes() const { return file_bytes_; }

  /// The attributes that hold the checksums of the state as it is now.
  Fields checksums() const;
  void take_snapshot();

  // From a snapshot, these may run on any thread.
  void define(NetcdfFile& file) const;
  void write(NetcdfFile& file, bool from_snapshot);
  bool matches_checksums(NetcdfFile& file) const;

private:
  struct Part {
    const char* checksum;
    FieldSet fields;
    std::function<std::uint64_t()> digest;
  };

  void add_fields(const Setup& run, const char* checksum, const std::vector<StateField>& fields);
  void add(const Setup& run, const char* checksum, const Grid& grid,
           const std::vector<FieldSet::Member>& members, std::function<std::uint64_t()> digest);

  std::list<Part> parts_;
  double file_bytes_ = 0;
};

/// Loads the state of a checkpoint, which was written on any number of ranks. Throws if it is
/// damaged. Returns false if the simulation has tallies, and the file does not.
bool read_checkpoint_state(const std::string& path, const Simulation& simulation,
                           bool with_particles);

}  // namespace squall::detail
