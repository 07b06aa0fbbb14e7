#pragma once

#include <squall/comm/communicator.hpp>
#include <squall/comm/decomposition.hpp>

namespace squall {

/// In place of an axis: the values of a field lie at the centres of the cells, and on no faces.
inline constexpr int at_centres = -1;
/// Likewise: a field has only the lowest layer along the first axis, as the rain on the ground has.
/// In a file it lacks that dimension.
inline constexpr int on_floor = -2;
/// Likewise: the values lie at the corners of the cells, which are on the faces across every axis.
inline constexpr int at_corners = -3;
/// Likewise: they lie on the edges along one axis, which are on the faces across the others.
constexpr int on_edges(int along) { return -4 - along; }

/// Whether values in such a place lie on the faces across axis d.
constexpr bool is_on_faces(int place, int d) {
  return place == d || (place <= at_corners && place != on_edges(d));
}

/// A grid of one to three dimensions, cut into one block for each rank. Its axes are numbered
/// slowest first, like the indices of a field and the dimensions in a file.
///
/// A field may lie on the faces across an axis, where face n comes just before cell n. A closed
/// axis has one more face than cells, which belongs to the last block.
class Grid {
public:
  /// A grid has at most so many axes.
  static constexpr int most_dimensions = 3;

  /// Throws if an axis has no cells, or if the blocks would be thinner than their ghosts.
  Grid(Communicator comm, std::vector<GridAxis> axes);

  /// The ranks among which it is cut.
  const Communicator& comm() const { return comm_; }
  /// The number of axes.
  int dimensions() const { return static_cast<int>(axes_.size()); }
  /// Its name and its length are always set.
  const GridAxis& axis(int d) const { return axes_.at(d); }
  /// This rank's place along axis d.
  const AxisSplit& split(int d) const { return splits_.at(d); }

  /// The width of a cell along axis d, in metres.
  double spacing(int d) const { return axis(d).length / static_cast<double>(axis(d).cells); }
  /// The cells of all ranks together.
  double cells() const;

  // The indices along axis d of a field on these `faces`: how many there are, and this rank's.
  std::int64_t total(int d, int faces = at_centres) const;
  Interval own(int d, int faces = at_centres) const;

private:
  Communicator comm_;
  std::vector<GridAxis> axes_;
  std::vector<AxisSplit> splits_;
};

}  // namespace squall
