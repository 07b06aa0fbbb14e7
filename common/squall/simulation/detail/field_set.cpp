#include <squall/simulation/detail/field_set.hpp>

#include <algorithm>

namespace squall::detail {
namespace {

std::int64_t room_for(const Slab& box, bool is_single) {
  return (box.size() * (is_single ? 4 : 8) + 127) / 128 * 128;
}

}  // namespace

FieldSet::FieldSet(const Grid& grid, std::vector<Member> members, const ExecInstance& on)
    : grid_(grid), members_(std::move(members)), on_(on) {
  for (const Member& member : members_) {
    names_and_faces_.emplace_back(member.name, member.faces);
    offsets_.push_back(bytes_);
    for_each_band(grid_, member.faces, [&](Interval /*layers*/, const Slab& box) {
      bytes_ += room_for(box, member.is_single);
    });
  }
}

void FieldSet::for_each_place(
    std::size_t member,
    const std::function<void(Interval, const Slab&, std::int64_t)>& visit) const {
  std::int64_t offset = offsets_[member];
  for_each_band(grid_, members_[member].faces, [&](Interval layers, const Slab& box) {
    visit(layers, box, offset);
    offset += room_for(box, members_[member].is_single);
  });
}

void FieldSet::take_snapshot() {
  for (std::size_t n = 0; n < members_.size(); ++n) {
    for_each_place(n, [&](Interval layers, const Slab& box, std::int64_t offset) {
      snapshot_.put(offset, band_of(members_[n].source, layers, box), members_[n].is_single, on_);
    });
  }
  StoredValues::wait(on_);
}

void FieldSet::define(NetcdfFile& file) const {
  for (const Member& member : members_)
    define_field(file, member.name, grid_, member.faces, "", member.is_single);
}

void FieldSet::write(NetcdfFile& file, std::optional<std::int64_t> record, bool from_snapshot) {
  const std::vector<std::string> names = file.variables();
  for (std::size_t n = 0; n < members_.size(); ++n) {
    const Member& member = members_[n];
    if (std::ranges::count(names, member.name) == 0) continue;
    if (!from_snapshot) {
      write_field(file, member.name, grid_, member.faces, member.source, record, band_, on_);
      continue;
    }
    for_each_place(n, [&](Interval /*layers*/, const Slab& box, std::int64_t offset) {
      file.write_as_stored(member.name, box_in_file(box, member.faces, record),
                           snapshot_.data() + offset);
    });
  }
}

}  // namespace squall::detail
