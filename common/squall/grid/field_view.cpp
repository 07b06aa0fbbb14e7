#include <squall/grid/field_view.hpp>

#include <squall/array/transfer.hpp>
#include <squall/grid/field.hpp>
#include <squall/grid/stored_values.hpp>
#include <squall/math/digest.hpp>

namespace squall {
namespace detail {

/// A rank's own values of any field, as doubles in three dimensions. A grid with fewer has leading
/// axes of one cell.
struct OwnValues {
  void* first;
  bool is_single;
  Index strides[3]{};
  Index counts[3]{1, 1, 1};
  Index positions[3]{};  // the strides in the whole grid
  Index first_position = 0;

  OwnValues(const Grid& grid, const FieldView& field)
      : first(field.first), is_single(field.is_single) {
    Index position = 1;
    for (int d = grid.dimensions() - 1, a = 2; d >= 0; --d, --a) {
      const Interval own = grid.own(d, field.faces);
      strides[a] = field.strides[d];
      counts[a] = own.size;
      positions[a] = position;
      first_position += own.first * position;
      position *= grid.total(d, field.faces);
    }
  }

  /// Only these layers along the grid's first axis.
  OwnValues(const Grid& grid, const FieldView& field, Interval layers) : OwnValues(grid, field) {
    const int a = 3 - grid.dimensions();
    require(layers.first >= 0 && layers.size >= 0 && layers.end() <= counts[a], "the layers from ",
            layers.first, " to ", layers.end() - 1, " lie outside a block of ", counts[a]);
    first = static_cast<char*>(first) + layers.first * strides[a] * (is_single ? 4 : 8);
    counts[a] = layers.size;
  }

  Bounds<3> bounds() const { return Bounds<3>(counts[0], counts[1], counts[2]); }

  KOKKOS_FUNCTION Index position(Index k, Index j, Index i) const {
    return first_position + k * positions[0] + j * positions[1] + i;
  }
  KOKKOS_FUNCTION double get(Index k, Index j, Index i) const {
    const Index n = k * strides[0] + j * strides[1] + i * strides[2];
    return is_single ? static_cast<float*>(first)[n] : static_cast<double*>(first)[n];
  }
  KOKKOS_FUNCTION void set(Index k, Index j, Index i, double value) const {
    const Index n = k * strides[0] + j * strides[1] + i * strides[2];
    if (is_single) {
      static_cast<float*>(first)[n] = static_cast<float>(value);
    } else {
      static_cast<double*>(first)[n] = value;
    }
  }
};

}  // namespace detail

std::uint64_t digest_of(const Grid& grid, const FieldList& fields, const ExecInstance& on) {
  std::uint64_t digest = 0;
  const Index count = std::ssize(fields);
  for (Index f = 0; f < count; ++f) {
    const detail::OwnValues values(grid, *fields[f]);
    std::uint64_t part = 0;
    parallel_reduce(
        on.as<DefaultExec>(), "squall::grid::digest", values.bounds(),
        KOKKOS_LAMBDA(Index k, Index j, Index i, std::uint64_t& sum) {
          sum += digest_term(values.position(k, j, i) * count + f, values.get(k, j, i));
        },
        part);
    digest += part;
  }
  return grid.comm().sum(digest);
}

std::uint64_t digest_of_copies(const Grid& grid, const FieldList& fields,
                               const std::vector<std::int64_t>& tile, const ExecInstance& on) {
  require(std::ssize(tile) == grid.dimensions(), "a tile needs a size for each axis of the grid");
  std::uint64_t digest = 0;
  const Index count = std::ssize(fields);
  for (Index f = 0; f < count; ++f) {
    const detail::OwnValues values(grid, *fields[f]);
    Kokkos::Array<Index, 3> first{0, 0, 0};
    Kokkos::Array<Index, 3> period{1, 1, 1};
    for (int d = 0, a = 3 - grid.dimensions(); d < grid.dimensions(); ++d, ++a) {
      const Index cells = grid.axis(d).cells;
      const Index total = grid.total(d, fields[f]->faces);
      require(tile[d] == cells || (tile[d] > 0 && cells % tile[d] == 0 && total == cells),
              "copies of ", tile[d], " cells do not fill the axis ", grid.axis(d).name);
      first[a] = grid.own(d, fields[f]->faces).first;
      period[a] = tile[d] == cells ? total : tile[d];
    }
    std::uint64_t part = 0;
    parallel_reduce(
        on.as<DefaultExec>(), "squall::grid::digest_of_copies", values.bounds(),
        KOKKOS_LAMBDA(Index k, Index j, Index i, std::uint64_t& sum) {
          const Index row = (first[0] + k) % period[0] * period[1] + (first[1] + j) % period[1];
          const Index position = row * period[2] + (first[2] + i) % period[2];
          sum += digest_term(position * count + f, values.get(k, j, i));
        },
        part);
    digest += part;
  }
  return grid.comm().sum(digest);
}

double sum_of(const Grid& grid, const FieldView& field, const ExecInstance& on) {
  const detail::OwnValues values(grid, field);
  return global_sum(
      grid, values.bounds(),
      KOKKOS_LAMBDA(Index k, Index j, Index i) { return values.get(k, j, i); },
      on.as<DefaultExec>());
}

Extremes extremes_of(const Grid& grid, const FieldView& field, const ExecInstance& on) {
  const detail::OwnValues values(grid, field);
  using Both = Kokkos::MinMax<double, Kokkos::HostSpace>;
  Both::value_type found{};
  parallel_reduce(
      on.as<DefaultExec>(), "squall::grid::extremes", values.bounds(),
      KOKKOS_LAMBDA(Index k, Index j, Index i, Both::value_type & partial) {
        const double value = values.get(k, j, i) + 0.0;  // Zeros of both signs are one value.
        if (value < partial.min_val) partial.min_val = value;
        if (value > partial.max_val) partial.max_val = value;
      },
      Both(found));
  return {grid.comm().min(found.min_val), grid.comm().max(found.max_val)};
}

std::int64_t count_not_finite(const Grid& grid, const FieldList& fields, const ExecInstance& on) {
  Index total = 0;
  for (const FieldView* const field : fields) {
    const detail::OwnValues values(grid, *field);
    Index part = 0;
    parallel_reduce(
        on.as<DefaultExec>(), "squall::grid::finite", values.bounds(),
        KOKKOS_LAMBDA(Index k, Index j, Index i, Index & count) {
          count += Kokkos::isfinite(values.get(k, j, i)) ? 0 : 1;
        },
        part);
    total += part;
  }
  return grid.comm().sum(total);
}

DeviceValues layers_on_device(const Grid& grid, const FieldView& field, Interval layers,
                              const ExecInstance& on) {
  const detail::OwnValues values(grid, field, layers);
  const Array<double***> copy(uninitialized("squall::grid::layers"), values.counts[0],
                              values.counts[1], values.counts[2]);
  parallel_for(
      on.as<DefaultExec>(), "squall::grid::get_layers", values.bounds(),
      KOKKOS_LAMBDA(Index k, Index j, Index i) { copy(k, j, i) = values.get(k, j, i); });
  return DeviceValues::of(copy);
}

std::vector<double> get_layers(const Grid& grid, const FieldView& field, Interval layers,
                               const ExecInstance& on) {
  return to_host(layers_on_device(grid, field, layers, on), on);
}

void set_layers(const Grid& grid, const FieldView& field, Interval layers,
                const std::vector<double>& values, const ExecInstance& on) {
  const detail::OwnValues own(grid, field, layers);
  const auto given = to_device("squall::grid::layers", values)
                         .reshape(own.counts[0], own.counts[1], own.counts[2]);
  parallel_for(
      on.as<DefaultExec>(), "squall::grid::set_layers", own.bounds(),
      KOKKOS_LAMBDA(Index k, Index j, Index i) { own.set(k, j, i, given(k, j, i)); });
}

}  // namespace squall
