#pragma once

// The values of fields between their points. The bits depend only on the position and the values.

#include <squall/grid/field_view.hpp>
#include <squall/particles/position.hpp>

namespace squall {
namespace detail {

/// Where a coordinate lies between two points of a field.
struct Bracket {
  int before;    // counted from the block's first point
  double share;  // of the way to the next
};

/// The points of a field along one axis, as far as this rank has them or their ghosts.
struct Ruler {
  double per_spacing = 0;
  double shift = 0;  // of the first point, in cells
  double lowest = 0;
  double highest = 0;
  double last_before = 0;
  double first = 0;

  Ruler() = default;
  Ruler(const Grid& grid, const FieldView& field, int d) {
    const Interval own = grid.own(d, field.faces);
    const bool is_closed = grid.axis(d).boundary == Boundary::closed;
    require(
        field.ghosts[d] > 0 || grid.axis(d).cells == 1 || (is_closed && grid.split(d).parts == 1),
        "a field needs ghosts along ", grid.axis(d).name, " to be interpolated");
    Index low = own.first - field.ghosts[d];
    Index high = own.end() - 1 + field.ghosts[d];
    if (is_closed) {
      low = std::max<Index>(low, 0);
      high = std::min<Index>(high, grid.total(d, field.faces) - 1);
    }
    per_spacing = 1 / grid.spacing(d);
    shift = is_on_faces(field.faces, d) ? 0 : 0.5;
    lowest = static_cast<double>(low);
    highest = static_cast<double>(high);
    last_before = static_cast<double>(std::max(high - 1, low));
    first = static_cast<double>(own.first);
  }

  KOKKOS_FORCEINLINE_FUNCTION Bracket at(double x) const {
    double place = Kokkos::fma(x, per_spacing, -shift);
    place = place > lowest ? place : lowest;
    place = place < highest ? place : highest;
    double before = Kokkos::floor(place);
    before = before < last_before ? before : last_before;
    return {static_cast<int>(before - first), place - before};
  }
};

using Brackets = Kokkos::Array<Bracket, Grid::most_dimensions>;

}  // namespace detail

/// Interpolates a field of T linearly along each axis. Its ghosts must be filled, with the corners.
/// Beyond its last point along a closed axis, and beyond its ghosts, it has the nearest value.
template <class T = double> class Interpolator {
public:
  Interpolator() = default;

  /// It reads the values that the field has when it is called.
  Interpolator(const Grid& grid, const FieldView& field)
      : first_(static_cast<const T*>(field.first)) {
    require(field.is_single == std::is_same_v<T, float> && field.faces != on_floor,
            "an interpolator needs a field of its own type of value, with all the grid's axes");
    for (int d = 0; d < grid.dimensions(); ++d) {
      rulers_[d] = {grid, field, d};
      strides_[d] = rulers_[d].highest > rulers_[d].lowest ? field.strides[d] : 0;
    }
  }

  /// The value at a position.
  KOKKOS_FORCEINLINE_FUNCTION double operator()(const Position& x) const {
    return between({rulers_[0].at(x[0]), rulers_[1].at(x[1]), rulers_[2].at(x[2])});
  }

private:
  template <class> friend class StaggeredVelocity;

  KOKKOS_FORCEINLINE_FUNCTION double between(const detail::Brackets& at) const {
    const auto blend = [](double a, double b, double share) {
      return Kokkos::fma(share, b - a, a);
    };
    const auto in_row = [&](const T* p) { return blend(p[0], p[strides_[2]], at[2].share); };
    const auto in_plane = [&](const T* p) {
      return blend(in_row(p), in_row(p + strides_[1]), at[1].share);
    };
    const T* const corner = first_ + at[0].before * strides_[0] + at[1].before * strides_[1] +
                            at[2].before * strides_[2];
    return blend(in_plane(corner), in_plane(corner + strides_[0]), at[0].share);
  }

  const T* first_ = nullptr;
  Index strides_[Grid::most_dimensions]{};
  detail::Ruler rulers_[Grid::most_dimensions];
};

/// The velocity of a staggered grid in three dimensions, whose components lie on the faces across
/// their own axes. They share the work of finding a position among their points.
template <class T = double> class StaggeredVelocity {
public:
  /// The components are in the order of the axes, and have the same ghosts.
  StaggeredVelocity(const Grid& grid, const FieldList& components) {
    require(grid.dimensions() == axes && components.size() == axes,
            "a staggered velocity has three components");
    for (int d = 0; d < axes; ++d) {
      require(components[d]->faces == d &&
                  std::ranges::equal(components[d]->ghosts, components[0]->ghosts),
              "component ", d,
              " of a staggered velocity must lie on the faces across its axis, with the ghosts of "
              "the others");
      components_[d] = {grid, *components[d]};
    }
  }

  /// The velocity at a position.
  KOKKOS_FORCEINLINE_FUNCTION Position operator()(const Position& x) const {
    detail::Brackets centres;
    SQUALL_UNROLL
    for (int d = 0; d < axes; ++d) centres[d] = components_[(d + 1) % axes].rulers_[d].at(x[d]);
    Position velocity;
    SQUALL_UNROLL
    for (int d = 0; d < axes; ++d) {
      detail::Brackets at = centres;
      at[d] = components_[d].rulers_[d].at(x[d]);
      velocity[d] = components_[d].between(at);
    }
    return velocity;
  }

private:
  static constexpr int axes = Grid::most_dimensions;
  Interpolator<T> components_[axes];
};

}  // namespace squall
