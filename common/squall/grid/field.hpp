#pragma once

#include <squall/array/array.hpp>
#include <squall/grid/field_view.hpp>
#include <squall/launch/launch.hpp>
#include <squall/math/reproducible_sum.hpp>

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
  /// `on_floor`.
  Field(const Grid& grid, const std::string& label, int on_faces = at_centres) {
    require(grid.dimensions() == N, "the field ", label, " has ", N, " dimensions, and its grid ",
            grid.dimensions());
    require(on_faces >= (N > 1 ? on_floor : at_centres) && on_faces < N, "the field ", label,
            " has no axis ", on_faces);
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

namespace detail {

template <class Term, class Axes> struct AddTerm;

template <class Term, std::size_t... D> struct AddTerm<Term, std::index_sequence<D...>> {
  Term term;

  KOKKOS_FUNCTION void operator()(Repeat<Index, D>... indices, ReproducibleSum& sum) const {
    sum.add(term(indices...));
  }
};

}  // namespace detail

/// Collective. The sum of `term(indices...)` over every rank's bounds, whose bits do not depend on
/// the split.
template <int N, class Term>
double global_sum(const Grid& grid, const Bounds<N>& bounds, const Term& term,
                  const DefaultExec& exec = DefaultExec()) {
  ReproducibleSum sum;
  parallel_reduce(exec, "squall::grid::sum", bounds,
                  detail::AddTerm<Term, std::make_index_sequence<N>>{term}, sum);
  return grid.comm().all_reduce(sum).value();
}

}  // namespace squall
