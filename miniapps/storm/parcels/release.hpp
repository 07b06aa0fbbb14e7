#pragma once

// Where the parcels start.

#include <storm/parcels/table.hpp>

#include <squall/simulation/time_loop_program.hpp>

namespace squall::storm {

struct Release {
  std::int64_t count = 0;
  /// The least and the greatest x, then y, then z, of a box through which they are spread evenly.
  /// Without one, that is the domain.
  std::optional<std::array<double, 6>> box{};
  PositionTable table{};  ///< in place of that, if it has a checksum. A restart has only that.
  bool is_new = true;     ///< If not, a checkpoint has the parcels.

  /// As in Problem. A branch may change all of them.
  Fields fields() const;
  static std::vector<std::string> names() { return {"parcels", "parcel_box", "parcel_checksum"}; }
};

std::vector<Option> parcel_options();

/// Throws for a bad setting or table. It is collective if the sources have ranks.
Release read_release(const Settings& settings, const Problem& problem, const RunPlan& plan,
                     const Sources& sources);

}  // namespace squall::storm
