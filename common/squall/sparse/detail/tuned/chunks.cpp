#include <squall/sparse/detail/tuned/chunks.hpp>

#include <squall/runtime/host_threads.hpp>

#include <algorithm>
#include <climits>

namespace squall::sparse {
namespace {

/// Cuts some rows into chunks, whose `first_value` is for now their first entry in the matrix.
void cut_rows(const std::vector<Index>& starts, Interval rows, std::vector<Chunk>& chunks) {
  const auto add = [&](Index row, Index count, Index first, Index end) {
    Chunk& chunk = chunks.emplace_back();
    chunk.first_value = first;
    chunk.first_row = static_cast<int>(row);
    chunk.rows = static_cast<std::uint16_t>(count);
    chunk.entries = static_cast<std::uint16_t>(end - first);
  };
  for (Index row = rows.first; row < rows.end();) {
    const Index* const from = &starts[row + 1];
    const Index most = std::min<Index>(chunk_entries, rows.end() - row);
    const Index count = std::upper_bound(from, from + most, starts[row] + chunk_entries) - from;
    if (count > 0) add(row, count, starts[row], starts[row + count]);
    for (Index first = starts[row]; count == 0 && first < *from; first += chunk_entries)
      add(row, 0, first, std::min(first + chunk_entries, *from));
    row += std::max<Index>(count, 1);
  }
}

std::vector<Chunk> cut_on_all_threads(const DeviceMatrix& matrix,
                                      const std::vector<Interval>& taken) {
  constexpr Index block = 1 << 15;  // rows
  std::vector<std::vector<Interval>> blocks(matrix.own.size / block + 1);
  for (const Interval rows : taken) {
    for (Index first = rows.first, end = 0; first < rows.end(); first = end) {
      end = std::min(rows.end(), (first / block + 1) * block);
      blocks[first / block].push_back({first, end - first});
    }
  }
  std::erase_if(blocks, [](const std::vector<Interval>& some) { return some.empty(); });
  if (blocks.empty()) return {};
  const std::vector<Index>& starts = matrix.starts_on_host();
  std::vector<std::vector<Chunk>> lists(blocks.size());
  for_each_on_host(std::ssize(blocks), [&](Index n) {
    for (const Interval rows : blocks[n]) cut_rows(starts, rows, lists[n]);
  });
  std::vector<Chunk> all;
  for (const std::vector<Chunk>& list : lists) all.insert(all.end(), list.begin(), list.end());
  return all;
}

/// Chooses how each chunk stores its columns.
struct SurveyChunks {
  RowsView rows;
  Chunk* chunks;
  bool with_runs;

  KOKKOS_FUNCTION void operator()(Index number) const {
    Chunk chunk = chunks[number];
    int least = INT_MAX;
    int most = 0;
    int runs = 0;
    for (int n = 0, last = -2; n < chunk.entries; ++n) {
      const int column = rows.column(chunk.first_value + n);
      least = Kokkos::min(least, column);
      most = Kokkos::max(most, column);
      runs += column == last + 1 ? 0 : 1;
      last = column;
    }
    bool has_long_rows = chunk.rows == 0;
    for (int row = chunk.first_row; row < chunk.first_row + chunk.rows; ++row)
      has_long_rows |= rows.starts[row + 1] - rows.starts[row] > piece_length;

    chunk.has_long_rows = has_long_rows;
    chunk.has_ghosts = chunk.entries > 0 && most >= rows.layout.own.size;
    chunk.is_narrow = most - least < (1 << 16) - chunk_entries;
    // Runs must save half a byte an entry, beside the quarter that their marks take.
    chunk.has_runs =
        with_runs && (chunk.entries - runs) * (chunk.is_narrow ? 8 : 16) > 3 * chunk.entries;
    chunk.indices = static_cast<std::uint16_t>(chunk.has_runs ? runs : chunk.entries);
    chunk.base = chunk.has_runs ? least - chunk_entries : least;
    chunks[number] = chunk;
  }
};

struct FillChunks {
  RowsView rows;
  const Chunk* surveyed;  // as they lie in the matrix
  const Chunk* placed;    // as they will lie in the format
  double* values;
  std::byte* structure;

  KOKKOS_FUNCTION void operator()(Index number) const {
    const Chunk chunk = placed[number];
    const Index first = surveyed[number].first_value;
    std::byte* const bytes = structure + chunk.first_byte;
    for (int n = 0; n < chunk.entries; ++n) values[chunk.first_value + n] = rows.values[first + n];
    if (chunk.is_narrow) {
      fill_columns<std::uint16_t>(chunk, first, bytes);
    } else {
      fill_columns<int>(chunk, first, bytes);
    }
    fill_rows(chunk, first, bytes);
  }

  template <class Stored>
  KOKKOS_FUNCTION void fill_columns(const Chunk& chunk, Index first, std::byte* bytes) const {
    auto* const marks = reinterpret_cast<RunMarks*>(bytes + chunk.marks_at());
    auto* const indices = reinterpret_cast<Stored*>(bytes + chunk.indices_at());
    if (!chunk.has_runs) {
      for (int n = 0; n < chunk.entries; ++n)
        indices[n] = static_cast<Stored>(rows.column(first + n) - chunk.base);
      return;
    }
    RunMarks mark{};
    for (int n = 0, runs = 0, last = -2; n < chunk.entries; ++n) {
      const int column = rows.column(first + n);
      if (n % 32 == 0) mark = {0, static_cast<std::uint32_t>(runs)};
      if (column != last + 1) {
        mark.starts |= 1U << n % 32;
        indices[runs++] = static_cast<Stored>(column - n - chunk.base);
      }
      if (n % 32 == 31 || n + 1 == chunk.entries) marks[n / 32] = mark;
      last = column;
    }
  }

  KOKKOS_FUNCTION void fill_rows(const Chunk& chunk, Index first, std::byte* bytes) const {
    auto* const later = reinterpret_cast<Stretch*>(bytes);
    auto* const ends = reinterpret_cast<std::uint16_t*>(bytes + chunk.ends_at());
    const auto add_pieces = [&](int begin, int end) {
      for (; begin < end; begin += piece_length) {
        later[begin / piece_length] = {
            static_cast<std::uint16_t>(begin),
            static_cast<std::uint16_t>(Kokkos::min(begin + piece_length, end))};
      }
    };
    for (int n = 0; chunk.has_long_rows && n < chunk_pieces; ++n) later[n] = {};
    if (chunk.rows == 0) add_pieces(0, chunk.entries);
    for (int row = 0, begin = 0; row < chunk.rows; ++row) {
      const auto end = static_cast<int>(rows.starts[chunk.first_row + row + 1] - first);
      ends[row] = static_cast<std::uint16_t>(end);
      add_pieces(begin + piece_length, end);
      begin = end;
    }
  }
};

/// Has a part of a giant row name a new GiantPart. The parts of a row must come in order.
void add_giant_part(const DeviceMatrix& matrix, Chunk& chunk, std::vector<GiantPart>& parts) {
  const Index row_start = matrix.starts_on_host()[chunk.first_row];
  const Index length = matrix.starts_on_host()[chunk.first_row + 1] - row_start;
  const auto own_piece = static_cast<int>(parts.size()) * chunk_pieces;
  parts.push_back({chunk.first_row,
                   own_piece - static_cast<int>((chunk.first_value - row_start) / piece_length),
                   static_cast<int>((length + piece_length - 1) / piece_length), own_piece});
  chunk.first_row = static_cast<int>(parts.size()) - 1;
}

}  // namespace

Chunks::Chunks(const Source& source, const RowsView& rows, const std::vector<Interval>& taken,
               bool with_runs) {
  if (taken.empty()) return;
  const Array<Chunk*> survey =
      to_device("squall::sparse::survey", cut_on_all_threads(source.matrix, taken));
  for_each_uneven(source.exec, "squall::sparse::survey_chunks", std::ssize(survey),
                  SurveyChunks{rows, survey.data(), with_runs});

  std::vector<Chunk> list = to_vector(survey);
  std::vector<GiantPart> parts;
  Index value_count = 0;
  Index byte_count = 0;
  for (Chunk& chunk : list) {
    if (chunk.rows == 0) add_giant_part(source.matrix, chunk, parts);
    chunk.first_value = value_count;
    chunk.first_byte = byte_count;
    value_count += Index{chunk.entries + 3} / 4 * 4;  // A GPU reads 32 bytes at a time.
    byte_count += chunk.bytes();
    entries += chunk.entries;
    narrow_entries += chunk.is_narrow ? chunk.entries : 0;
    if (chunk.has_long_rows && !chunk.is_narrow && !chunk.has_runs)
      scattered_entries += chunk.entries;
    entries_in_runs += chunk.has_runs ? chunk.entries : 0;
  }
  values = Array<double*>(uninitialized("squall::sparse::values"), value_count);
  structure = Array<std::uint64_t*>(uninitialized("squall::sparse::structure"), byte_count / 8);
  chunks.items = to_device("squall::sparse::chunks", list);
  for_each_uneven(source.exec, "squall::sparse::fill_chunks", std::ssize(survey),
                  FillChunks{rows, survey.data(), chunks.items.data(), values.data(),
                             reinterpret_cast<std::byte*>(structure.data())});

  chunks.interior = std::ssize(list);
  if (rows.layout.ghost_count > 0) {
    const auto is_interior = [](const Chunk& chunk) { return !chunk.has_ghosts; };
    chunks.interior = std::stable_partition(list.begin(), list.end(), is_interior) - list.begin();
    chunks.items = to_device("squall::sparse::chunks", list);
  }
  if (parts.empty()) return;
  giant_parts = to_device("squall::sparse::giant_parts", parts);
  pieces = Array<double*>(uninitialized("squall::sparse::pieces"), parts.size() * chunk_pieces);
  arrivals = to_device("squall::sparse::arrivals", std::vector<int>(parts.size()));
}

double Chunks::bytes() const {
  return static_cast<double>(chunks.items.size() * sizeof(Chunk) + 8 * values.size() +
                             8 * structure.size() + giant_parts.size() * sizeof(GiantPart));
}

}  // namespace squall::sparse
