#pragma once

#include <squall/array/array.hpp>
#include <squall/grid/field_view.hpp>
#include <squall/grid/reductions.hpp>

namespace squall {

/// One rank's values of a field in N dimensions, with the grid's ghosts around them. Indices are
/// those of the whole grid, slowest first, so a kernel need not know how that is split. A ghost
/// before the first cell has the index -1, also on a periodic axis. Copies share the values.
template <int N, class T = double> class Field : public FieldView {
  static_assert(N >= 1 && N <= Grid::most_dimensions);
  static_assert(std::is_same_v<T, double> || std::is_same_v<T, float>);

public:
  Field() = default;

  /// Allocates, and fills with zeros. `on_faces` is the axis across whose faces the values lie, or
  /// one of the other places in grid.hpp.
  Field(const Grid& grid, const std::string& label, int on_faces = at_centres) {
    require(grid.dimensions() == N, "the field ", label, " has ", N, " dimensions, and its grid ",
            grid.dimensions());
    require(on_faces >= on_edges(N - 1) && on_faces < N && (N > 1 || on_faces != on_floor),
            "the field ", label, " has no axis ", on_faces);
    is_single = std::is_same_v<T, float>;
    faces = on_faces;
    Index size = 1;
    Index before_first = 0;
    for (int d = N - 1; d >= 0; --d) {
      own_.lower[d] = grid.own(d, faces).first;
      own_.extent[d] = grid.own(d, faces).size;
      ghosts[d] = grid.axis(d).ghosts;
      strides[d] = size;
      before_first += ghosts[d] * size;
      origin_ += (ghosts[d] - own_.lower[d]) * size;
      size *= own_.extent[d] + Index{2} * ghosts[d];
    }
    values_ = Array<T*>(label, size);
    first = values_.data() + before_first;
  }

  /// The value at these indices, which must be this rank's own or its ghosts.
  template <std::integral... I>
    requires(sizeof...(I) == N)
  KOKKOS_FORCEINLINE_FUNCTION T& operator()(I... indices) const {
    const Index at[]{static_cast<Index>(indices)...};
    if constexpr (detail::check_bounds) {
      for (int d = 0; d < N; ++d) {
        detail::check_index(values_.debug_name().get(), d, at[d], own_.lower[d] - ghosts[d],
                            own_.extent[d] + Index{2} * ghosts[d]);
      }
    }
    Index offset = origin_ + at[N - 1];
    SQUALL_UNROLL
    for (int d = 0; d < N - 1; ++d) offset += at[d] * strides[d];
    return values_.data()[offset];
  }

  /// This rank's own indices.
  Bounds<N> own() const { return bounds_of(own_); }

  /// Those of them from which no ghost is within reach, so that they need not wait for an exchange.
  Bounds<N> interior() const { return bounds_of(inside(N)); }

  /// The rest of them, as boxes that do not overlap. Some may be empty.
  std::vector<Bounds<N>> rim() const {
    std::vector<Bounds<N>> boxes;
    for (int d = 0; d < N; ++d) {
      const Shape<N> middle = inside(d + 1);
      Shape<N> box = inside(d);
      box.extent[d] = middle.lower[d] - own_.lower[d];
      boxes.push_back(bounds_of(box));
      box.lower[d] = middle.lower[d] + middle.extent[d];
      box.extent[d] = own_.extent[d] - box.extent[d] - middle.extent[d];
      boxes.push_back(bounds_of(box));
    }
    return boxes;
  }

private:
  /// The own indices, less the reach of the ghosts along the first `count` axes.
  Shape<N> inside(int count) const {
    Shape<N> box = own_;
    for (int d = 0; d < count; ++d) {
      box.lower[d] += std::min<Index>(ghosts[d], box.extent[d]);
      box.extent[d] = std::max<Index>(box.extent[d] - Index{2} * ghosts[d], 0);
    }
    return box;
  }

  static Bounds<N> bounds_of(const Shape<N>& box) {
    return [&]<std::size_t... D>(std::index_sequence<D...>) {
      return Bounds<N>(LoopSpec(box.lower[D], box.lower[D] + box.extent[D] - 1)...);
    }(std::make_index_sequence<N>());
  }

  Array<T*> values_;
  Shape<N> own_;
  Index origin_ = 0;
};

/// A field with C components, such as a velocity or the conserved variables of a cell. Its first
/// index is the component. Each is a Field of its own, so a kernel reads each contiguously.
template <int N, int C, class T = double> class VectorField {
public:
  VectorField() = default;

  /// All the components lie in one place.
  VectorField(const Grid& grid, const std::string& label, int on_faces = at_centres) {
    for (int c = 0; c < C; ++c) components_[c] = {grid, text(label, '[', c, ']'), on_faces};
  }
  /// Each has its own, as the velocity of a staggered grid has.
  VectorField(const Grid& grid, const std::string& label, const std::array<int, C>& on_faces) {
    for (int c = 0; c < C; ++c) components_[c] = {grid, text(label, '[', c, ']'), on_faces[c]};
  }

  /// One component.
  KOKKOS_FORCEINLINE_FUNCTION const Field<N, T>& operator[](int c) const { return components_[c]; }

  /// Its value at these indices.
  template <std::integral... I>
    requires(sizeof...(I) == N)
  KOKKOS_FORCEINLINE_FUNCTION T& operator()(int c, I... indices) const {
    return components_[c](indices...);
  }

  /// All the components, for an exchange or a digest. The list follows a swap of two such fields.
  FieldList components() const {
    FieldList all;
    for (const Field<N, T>& component : components_) all.push_back(&component);
    return all;
  }

private:
  Field<N, T> components_[C];
};

}  // namespace squall
