#pragma once

#include <squall/grid/field_io.hpp>

namespace squall::detail {

using StoredFields = std::vector<std::pair<std::string, int>>;

/// The fields of a record or of a checkpoint, and a snapshot of them in host memory. All of it is
/// collective.
class FieldSet {
public:
  struct Member {
    std::string name;
    int faces;
    bool is_single;  ///< whether the file has floats
    DeviceSource source;
  };

  FieldSet(const Grid& grid, std::vector<Member> members, const ExecInstance& on);

  const Grid& grid() const { return grid_; }
  const StoredFields& names_and_faces() const { return names_and_faces_; }
  /// Of a snapshot on this rank.
  std::int64_t bytes() const { return bytes_; }
  /// Gets its memory.
  void reserve() { snapshot_.reserve(bytes_); }
  void take_snapshot();

  /// Adds a variable for each to a file.
  void define(NetcdfFile& file) const;
  /// Writes those that the file has. From the snapshot, it needs no Kokkos, and may run on any
  /// thread.
  void write(NetcdfFile& file, std::optional<std::int64_t> record, bool from_snapshot);

private:
  /// Calls `visit` for each band of a member, with its place in the snapshot.
  void for_each_place(std::size_t member,
                      const std::function<void(Interval, const Slab&, std::int64_t)>& visit) const;

  const Grid& grid_;
  std::vector<Member> members_;
  StoredFields names_and_faces_;
  ExecInstance on_;
  std::vector<std::int64_t> offsets_;  // of the members
  std::int64_t bytes_ = 0;
  StoredValues snapshot_;
  StoredValues band_;
};

}  // namespace squall::detail
