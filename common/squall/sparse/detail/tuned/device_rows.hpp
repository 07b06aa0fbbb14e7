#pragma once

#include <squall/array/detail/upload.hpp>
#include <squall/sparse/format.hpp>

namespace squall::sparse {

/// A row is summed entry by entry, in the order of its global columns. A longer one than this is
/// cut into pieces of this length, which are summed apart and then joined.
inline constexpr int piece_length = 128;

/// A rank's compressed rows as kernels see them, while they build the tuned format.
struct RowsView {
  const Index* starts;
  const Index* columns;
  const double* values;
  Layout layout;
  int rows;

  /// The place in x that entry n multiplies.
  KOKKOS_FORCEINLINE_FUNCTION int column(Index n) const { return layout.place(columns[n]); }
};

/// Keeps the ghosts' columns on the device for that.
class DeviceRows {
public:
  explicit DeviceRows(const Source& source)
      : ghosts_(readable_on_device(source.exec, "squall::sparse::source", source.ghosts.columns)),
        view_{source.matrix.rows().starts,
              source.matrix.rows().columns,
              source.matrix.rows().values,
              {source.ghosts.own, source.ghosts.in_place, ghosts_.data(),
               std::ssize(source.ghosts.columns)},
              static_cast<int>(source.matrix.own.size)} {}

  const RowsView& view() const { return view_; }

private:
  Array<const Index*> ghosts_;
  RowsView view_;
};

/// How many entries some rows have.
inline Index entries_in(const std::vector<Index>& starts, const std::vector<Interval>& rows) {
  Index entries = 0;
  for (const Interval some : rows) entries += starts[some.end()] - starts[some.first];
  return entries;
}

/// Calls `body(n)` for each n below `count`, and waits. Items may take very unequal times.
template <class Body>
void for_each_uneven(const DefaultExec& exec, const std::string& label, Index count,
                     const Body& body) {
  using Policy = Kokkos::RangePolicy<Kokkos::IndexType<Index>, Kokkos::Schedule<Kokkos::Dynamic>>;
  Kokkos::parallel_for(label, Policy(exec, 0, count), body);
  exec.fence(label);
}

/// A list of work items, with those of the interior first.
template <class Item> struct PartedList {
  Array<const Item*> items;
  Index interior = 0;

  Interval of(Part part) const {
    return part == Part::interior ? Interval{0, interior}
                                  : Interval{interior, static_cast<Index>(items.size()) - interior};
  }
};

}  // namespace squall::sparse
