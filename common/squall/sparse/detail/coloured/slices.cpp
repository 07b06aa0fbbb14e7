// Kernels build the format from the indices alone, most of them with a thread for each row.

#include <squall/sparse/detail/coloured/slices.hpp>

#include <squall/array/transfer.hpp>
#include <squall/sparse/detail/each.hpp>

#include <algorithm>
#include <array>

namespace squall::sparse::coloured {

/// How many entries a row has in each part.
struct alignas(16) Counts {
  int of[sliced_parts + 1];
};

/// What the kernels know of the matrix and of the format so far.
struct Builder {
  Pattern a;
  Index slice_count;
  const int* tags;       // of each row: twice its place, and 1 more if it is coarse
  std::uint32_t* seats;  // of each row: 32 times its slice, and its lane
  Counts* counts;
  Slice* slices;
  int* bases = nullptr;
  int* distances = nullptr;  // of each slot's entry in the model row from that row's diagonal

  KOKKOS_FORCEINLINE_FUNCTION RowPart part_of(int row, int column) const {
    if (column >= a.rows) return ghost;
    if (column == row) return on_diagonal;
    return tags[column] < tags[row] ? lower : tags[column] % 2 == 1 ? coarse : upper;
  }

  KOKKOS_FORCEINLINE_FUNCTION Slice& slice_of(int row, int part) const {
    return slices[part * slice_count + seats[row] / slice_rows];
  }

  /// Calls `visit(n, part, slot, offset)` for each entry n of a row. The longest row of a slice is
  /// its model, whose columns are the bases. Where a shorter row has the room, its entry takes the
  /// slot in which the model is as far from its diagonal. That keeps the offsets small.
  template <class Visit> KOKKOS_FORCEINLINE_FUNCTION void walk(int row, const Visit& visit) const {
    struct Cursor {
      Index first;
      int slot;
      int spare;
    } cursors[sliced_parts];
    SQUALL_UNROLL
    for (int part = 0; part < sliced_parts; ++part) {
      const Slice slice = slice_of(row, part);
      cursors[part] = {slice.first_base, 0, static_cast<int>(slice.slots) - counts[row].of[part]};
    }
    for (Index n = a.starts[row]; n < a.starts[row + 1]; ++n) {
      const int column = a.columns[n];
      const RowPart own = part_of(row, column);
      int slot = 0;
      Index base = -1;
      SQUALL_UNROLL
      for (int part = 0; part < sliced_parts; ++part) {
        Cursor& at = cursors[part];
        if (part != own) continue;
        for (; at.spare > 0 && distances[at.first + at.slot] < column - row; --at.spare) ++at.slot;
        slot = at.slot++;
        base = at.first + slot;
      }
      visit(n, own, slot, base < 0 ? 0 : tags[column] / 2 - bases[base]);
    }
  }
};

/// The colour of a place, among the first places of all.
KOKKOS_INLINE_FUNCTION Index colour_at(const Array<const Colour*>& colours, int place) {
  Index low = 0;
  for (auto count = static_cast<Index>(colours.size()); count > 1; count -= count / 2)
    low += colours(low + count / 2).places.first <= place ? count / 2 : 0;
  return low;
}

/// Lists the colours with their slices. Returns the tags of the rows.
Array<int*> list_colours(const Ordering& ordering, const Array<const int*>& coarse_rows,
                         std::vector<Colour>& colours, Index& slice_count) {
  for (const Interval places : ordering.colours) {
    colours.push_back({places, slice_count, false});
    slice_count += (places.size + slice_rows - 1) / slice_rows;
  }
  const Array<Colour*> list = to_device("squall::sparse::colour_list", colours);
  const Array<const int*> places = ordering.places;
  Array<int*> tags(uninitialized("squall::sparse::tags"), places.size());
  each(
      "squall::sparse::tag_rows", std::ssize(tags),
      KOKKOS_LAMBDA(Index row) { tags(row) = 2 * places(row); });
  each(
      "squall::sparse::tag_coarse_rows", std::ssize(coarse_rows), KOKKOS_LAMBDA(Index n) {
        const int row = coarse_rows(n);
        tags(row) |= 1;
        bool& has_some = list(colour_at(list, places(row))).has_coarse_rows;
        if (!has_some) has_some = true;
      });
  colours = to_vector(list);
  return tags;
}

/// Gives each part of a slice its slots, and each slot its base. Returns the distances.
Array<int*> lay_out_slots(Builder& builder, SlicedRows& format) {
  const Array<const Colour*> colours = to_device("squall::sparse::colour_list", format.colours);
  const Array<int*> rows("squall::sparse::rows_of_seats", builder.slice_count * slice_rows);
  const Builder b = builder;
  each(
      "squall::sparse::count_parts", b.a.rows, KOKKOS_LAMBDA(Index index) {
        const auto row = static_cast<int>(index);
        const Colour colour = colours(colour_at(colours, b.tags[row] / 2));
        b.seats[row] = colour.first_slice * slice_rows + b.tags[row] / 2 - colour.places.first;
        rows(b.seats[row]) = row + 1;
        Counts counts{};
        for (Index n = b.a.starts[row]; n < b.a.starts[row + 1]; ++n) {
          const RowPart own = b.part_of(row, b.a.columns[n]);
          SQUALL_UNROLL
          for (int part = 0; part <= ghost; ++part) counts.of[part] += part == own ? 1 : 0;
        }
        b.counts[row] = counts;
      });

  const Index items = sliced_parts * b.slice_count;
  const Array<int*> models(uninitialized("squall::sparse::models"), items);
  int longest = 0;
  Kokkos::parallel_reduce(
      "squall::sparse::choose_models", EachPolicy(0, items),
      KOKKOS_LAMBDA(Index item, int& most) {
        const int* const seated = &rows(item % b.slice_count * slice_rows);
        int slots = -1;
        unsigned lanes = 0;
        for (; lanes < slice_rows && seated[lanes] > 0; ++lanes) {
          const int count = b.counts[seated[lanes] - 1].of[item / b.slice_count];
          if (count > slots) models(item) = seated[lanes] - 1;
          slots = Kokkos::max(slots, count);
        }
        b.slices[item] = {0, 0, 0, static_cast<unsigned>(slots), lanes, 0};
        most = Kokkos::max(most, slots);
      },
      Kokkos::Max<int, Kokkos::HostSpace>(longest));
  require(longest < 1 << 24, "Gauss-Seidel takes no row of 2^24 entries or more");
  const Index slots = each_with_sum(
      "squall::sparse::number_slots", items,
      KOKKOS_LAMBDA(Index item) { return Index{b.slices[item].slots}; },
      KOKKOS_LAMBDA(Index item, Index before) { b.slices[item].first_base = before; });
  require(slots < Index{1} << 30, "a rank has too many entries for Gauss-Seidel; use more ranks");

  const Array<int*> bases(uninitialized("squall::sparse::bases"), slots);
  Array<int*> distances(uninitialized("squall::sparse::distances"), slots);
  each(
      "squall::sparse::set_bases", items, KOKKOS_LAMBDA(Index item) {
        const int row = models(item);
        Index slot = b.slices[item].first_base;
        for (Index n = b.a.starts[row]; n < b.a.starts[row + 1]; ++n) {
          const int column = b.a.columns[n];
          if (b.part_of(row, column) != item / b.slice_count) continue;
          bases(slot) = b.tags[column] / 2;
          distances(slot++) = column - row;
        }
      });
  format.bases = bases;
  builder.bases = bases.data();
  builder.distances = distances.data();
  return distances;
}

/// Gives each part of a slice the narrowest offsets that it can have, and its room.
void lay_out_entries(const Builder& b, SlicedRows& format) {
  const Index items = sliced_parts * b.slice_count;
  const Array<int*> widths("squall::sparse::widths", items);
  each(
      "squall::sparse::choose_widths", b.a.rows, KOKKOS_LAMBDA(Index index) {
        const auto row = static_cast<int>(index);
        b.walk(row, [&](Index /*n*/, RowPart part, int /*slot*/, int offset) {
          if (offset == static_cast<std::int8_t>(offset)) return;
          int* const width = &widths(&b.slice_of(row, part) - b.slices);
          const int needed = offset == static_cast<std::int16_t>(offset) ? 1 : 2;
          if (Kokkos::atomic_load(width) < needed) Kokkos::atomic_max(width, needed);
        });
      });
  const auto places_of = KOKKOS_LAMBDA(Index item) {
    return Index{b.slices[item].slots} * b.slices[item].lanes;
  };
  const Index value_units = each_with_sum(
      "squall::sparse::place_values", items,
      KOKKOS_LAMBDA(Index item) {
        return (places_of(item) + Slice::value_unit - 1) / Slice::value_unit;
      },
      KOKKOS_LAMBDA(Index item, Index before) { b.slices[item].first_value = before; });
  const Index offset_units = each_with_sum(
      "squall::sparse::place_offsets", items,
      KOKKOS_LAMBDA(Index item) {
        return ((places_of(item) << widths(item)) + Slice::offset_unit - 1) / Slice::offset_unit;
      },
      KOKKOS_LAMBDA(Index item, Index before) {
        b.slices[item].first_offset = before;
        b.slices[item].width = widths(item);
      });
  Kokkos::parallel_reduce(
      "squall::sparse::tally_slices", EachPolicy(0, items),
      KOKKOS_LAMBDA(Index item, Totals & sum) {
        const Slice slice = b.slices[item];
        const Index part = item / b.slice_count;
        sum.places_by_width[slice.width] += places_of(item);
        sum.bytes[part] += places_of(item) * (8 + (1 << slice.width)) + Index{4} * slice.slots +
                           Index{sizeof(Slice)};
      },
      format.totals);
  format.values = Array<double*>("squall::sparse::values", value_units * Slice::value_unit);
  format.offsets =
      Array<std::uint64_t*>("squall::sparse::offsets", offset_units * Slice::offset_unit / 8);
}

/// A core can follow only a few streams at once. So within each window of slices, it takes those of
/// one colour after those of another.
void sort_windows(Slice* slices, int* first_places, Index count) {
  constexpr Index window = 512;
  std::vector<std::pair<int, std::array<Slice, sliced_parts>>> some;
  for (Index first = 0; first < count; first += window) {
    some.resize(std::min(window, count - first));
    for (Index n = 0, at = first; n < std::ssize(some); ++n, ++at)
      some[n] = {first_places[at], {slices[at], slices[count + at], slices[2 * count + at]}};
    std::ranges::sort(some, {}, [](const auto& slice) { return slice.first; });
    for (Index n = 0, at = first; n < std::ssize(some); ++n, ++at) {
      first_places[at] = some[n].first;
      for (int part = 0; part < sliced_parts; ++part)
        slices[part * count + at] = some[n].second[part];
    }
  }
}

void interleave(const Builder& b, SlicedRows& format) {
  const Array<Slice*> slices(uninitialized("squall::sparse::slices"), sliced_parts * b.slice_count);
  const Array<int*> first_places(uninitialized("squall::sparse::first_places"), b.slice_count);
  const auto is_first = KOKKOS_LAMBDA(Index row) { return b.seats[row] % slice_rows == 0 ? 1 : 0; };
  each_with_sum(
      "squall::sparse::interleave", b.a.rows, is_first, KOKKOS_LAMBDA(Index row, Index before) {
        if (is_first(row) == 0) return;
        first_places(before) = b.tags[row] / 2;
        for (int part = 0; part < sliced_parts; ++part)
          slices(part * b.slice_count + before) = b.slice_of(static_cast<int>(row), part);
      });
  if constexpr (!ExecTraits<>::is_gpu)
    sort_windows(slices.data(), first_places.data(), b.slice_count);
  format.interleaved = slices;
  format.first_places = first_places;
}

/// Makes room for the entries in ghosts. Returns each row's number among the rows that have some.
Array<int*> lay_out_ghost_rows(const Builder& b, Index ghosts, GhostRows& rows) {
  if (ghosts == 0) return {};
  Array<int*> numbers(uninitialized("squall::sparse::ghost_rows"), b.a.rows);
  const Index count = each_with_sum(
      "squall::sparse::number_ghost_rows", b.a.rows,
      KOKKOS_LAMBDA(Index row) { return b.counts[row].of[ghost] > 0 ? 1 : 0; },
      KOKKOS_LAMBDA(Index row, Index before) { numbers(row) = static_cast<int>(before); });
  const Array<int*> places(uninitialized("squall::sparse::ghost_rows"), count);
  const Array<Index*> starts("squall::sparse::ghost_rows", count + 1);
  const Index entries = each_with_sum(
      "squall::sparse::start_ghost_rows", b.a.rows,
      KOKKOS_LAMBDA(Index row) { return b.counts[row].of[ghost]; },
      KOKKOS_LAMBDA(Index row, Index before) {
        if (b.counts[row].of[ghost] == 0) return;
        places(numbers(row)) = b.tags[row] / 2;
        starts(numbers(row) + 1) = before + b.counts[row].of[ghost];
      });
  rows = {places, starts, Array<int*>(uninitialized("squall::sparse::ghost_rows"), entries),
          Array<double*>(uninitialized("squall::sparse::ghost_rows"), entries)};
  return numbers;
}

struct FillRows {
  Builder b;
  Index first_row;
  const double* from;  // the values of the rows from that one on
  double* diagonal;
  double* values;
  std::byte* offsets;
  const int* ghost_numbers;
  const Index* ghost_starts;
  int* ghosts;
  double* ghost_values;

  KOKKOS_FUNCTION void operator()(Index number) const {
    const auto row = static_cast<int>(first_row + number);
    const Index lane = b.seats[row] % slice_rows;
    const double* const given = from - b.a.starts[first_row];
    Index next_ghost = b.counts[row].of[ghost] > 0 ? ghost_starts[ghost_numbers[row]] : 0;
    b.walk(row, [&](Index n, RowPart part, int slot, int offset) {
      if (part == on_diagonal) {
        diagonal[b.tags[row] / 2] = given[n];
      } else if (part == ghost) {
        ghosts[next_ghost] = b.a.columns[n] - b.a.rows;
        ghost_values[next_ghost++] = given[n];
      } else {
        const Slice slice = b.slice_of(row, part);
        const Index at = Index{slot} * slice.lanes + lane;
        values[slice.first_value * Slice::value_unit + at] = given[n];
        void* const to = offsets + slice.first_offset * Slice::offset_unit;
        if (slice.width == 0) static_cast<std::int8_t*>(to)[at] = static_cast<std::int8_t>(offset);
        if (slice.width == 1)
          static_cast<std::int16_t*>(to)[at] = static_cast<std::int16_t>(offset);
        if (slice.width == 2) static_cast<int*>(to)[at] = offset;
      }
    });
  }
};

SlicedRows::SlicedRows(const LocalRows& matrix, const Array<const int*>& coarse_rows)
    : entries(std::ssize(matrix.columns)) {
  const Index rows = matrix.own.size;
  if (rows == 0) return;
  require(rows < 1 << 30, "a rank has too many rows for Gauss-Seidel; use more ranks");
  const Ordering ordering = order_by_colour(matrix, coarse_rows);
  places = ordering.places;
  Index slice_count = 0;
  const Array<int*> tags = list_colours(ordering, coarse_rows, colours, slice_count);
  const Array<std::uint32_t*> seats(uninitialized("squall::sparse::seats"), rows);
  const Array<Counts*> counts(uninitialized("squall::sparse::counts"), rows);
  slices = Array<Slice*>(uninitialized("squall::sparse::slices"), sliced_parts * slice_count);
  Builder builder{Pattern::of(matrix), slice_count,   tags.data(),
                  seats.data(),        counts.data(), slices.data()};
  const Array<int*> distances = lay_out_slots(builder, *this);
  lay_out_entries(builder, *this);
  interleave(builder, *this);
  const Array<int*> numbers = lay_out_ghost_rows(builder, matrix.halo.ghost_count(), ghost_rows);

  diagonal = Array<double*>("squall::sparse::diagonal", rows);
  for (Index first = 0; first < rows;) {
    const ValueBlock block = matrix.values_from(first);
    require(block.rows > 0 && first + block.rows <= rows, "the block of values from row ", first,
            " cannot have ", block.rows, " rows");
    each("squall::sparse::fill_slices", block.rows,
         FillRows{builder, first, block.values.data(), diagonal.data(), values.data(),
                  reinterpret_cast<std::byte*>(offsets.data()), numbers.data(),
                  ghost_rows.starts.data(), ghost_rows.ghosts.data(), ghost_rows.values.data()});
    first += block.rows;
  }
  Kokkos::fence("squall::sparse::fill_slices");
}

}  // namespace squall::sparse::coloured
