#pragma once

// A text file with the x, y and z of a parcel in each row. No rank ever holds all of it.

#include <storm/problem/problem.hpp>

#include <squall/app/cli/notes.hpp>
#include <squall/comm/communicator.hpp>

#include <functional>

namespace squall::storm {

/// What a first pass through a table has found.
struct PositionTable {
  std::string path{};
  std::int64_t rows = 0;
  std::string checksum{};                            ///< of the positions, however they are written
  std::vector<int> axes{along_x, along_y, along_z};  ///< of the columns
  std::vector<double> metres{1, 1, 1};               ///< in a unit of each
  std::vector<std::int64_t> offsets{};               ///< in the file, of a row in every so many

  static auto members(auto& self) {
    return std::tie(self.path, self.rows, self.checksum, self.axes, self.metres, self.offsets);
  }
};

/// Collective. Rank 0 checks every line. It throws with the line of a position outside the domain.
PositionTable scan_table(const std::string& path, const Problem& problem, const Communicator& comm,
                         const Notes& notes);

/// The coordinates of some rows, along each Axis.
std::array<std::vector<double>, axes> read_rows(const PositionTable& table, const Problem& problem,
                                                Interval rows);

}  // namespace squall::storm
