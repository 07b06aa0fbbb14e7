#pragma once

// The format for Gauss-Seidel. The rows are sorted by colour, and each colour is cut into slices of
// 32, with one row in each lane. A slot of a slice holds one entry of every lane, or a stored zero.
// Each entry has its value and its own column, which is its slot's base plus an offset.

#include <squall/sparse/detail/coloured/colours.hpp>
#include <squall/sparse/detail/coloured/ghost_rows.hpp>

namespace squall::sparse::coloured {

inline constexpr int slice_rows = 32;

/// The entries of a row are stored in these parts, so that a sweep reads only those that it needs.
enum RowPart : std::uint8_t {
  lower,   ///< in the colours before the row's own
  coarse,  ///< in later colours, and in columns that go to the coarse level
  upper,   ///< the others in later colours
  ghost,
  on_diagonal,
};
inline constexpr int sliced_parts = 3;

/// One part of a slice.
struct alignas(16) Slice {
  static constexpr Index value_unit = 16;
  static constexpr Index offset_unit = 32;  // bytes

  std::uint32_t first_value;   ///< in those units
  std::uint32_t first_offset;  ///< likewise
  std::uint32_t first_base;
  std::uint32_t slots : 24;
  std::uint32_t lanes : 6;
  std::uint32_t width : 2;  ///< Its offsets have 2^width bytes.
};

/// Some slices, as a kernel reads them.
struct SliceView {
  const Slice* slices;
  Index part_stride;  ///< between the parts of one slice
  const double* values;
  const std::byte* offsets;
  const int* bases;
};

struct Colour {
  Interval places;
  Index first_slice;
  bool has_coarse_rows;
};

struct Totals {
  Index bytes[sliced_parts]{};
  Index places_by_width[3]{};  ///< for entries and stored zeros

  KOKKOS_FUNCTION void operator+=(const Totals& other) {
    for (int part = 0; part < sliced_parts; ++part) bytes[part] += other.bytes[part];
    for (int width = 0; width < 3; ++width) places_by_width[width] += other.places_by_width[width];
  }
};

struct SlicedRows {
  Array<const int*> places;
  std::vector<Colour> colours;
  Array<double*> diagonal;  ///< by place
  Array<Slice*> slices;     ///< by part, and then by colour
  /// The same in the order of their first rows, in which a product finds x in the cache.
  Array<Slice*> interleaved;
  Array<int*> first_places;  ///< of those
  Array<double*> values;
  Array<std::uint64_t*> offsets;
  Array<int*> bases;
  GhostRows ghost_rows;
  Index entries = 0;  ///< of the matrix
  Totals totals;

  SlicedRows() = default;
  SlicedRows(const LocalRows& matrix, const Array<const int*>& coarse_rows);

  Index mean_length() const { return entries / std::max<Index>(std::ssize(diagonal), 1) + 1; }

  SliceView view_of(const Slice* first) const {
    return {first, std::ssize(first_places), values.data(),
            reinterpret_cast<const std::byte*>(offsets.data()), bases.data()};
  }
};

}  // namespace squall::sparse::coloured
