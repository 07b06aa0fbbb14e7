#include <squall/sparse/detail/coloured/cycle_halo.hpp>

#include <squall/array/transfer.hpp>
#include <squall/sparse/detail/each.hpp>

#include <algorithm>

namespace squall::sparse::coloured {
namespace {

using Marks = std::vector<std::uint8_t>;

/// Collective. Sends each neighbour its part of the marks.
Marks trade_marks(const Marks& marks, const std::vector<Neighbour>& neighbours,
                  const Communicator& comm) {
  std::vector<std::int64_t> counts(comm.size());
  for (const Neighbour& other : neighbours) counts[other.rank] += other.part.size;
  return comm.all_to_all(marks, counts);
}

std::vector<Neighbour> with_mark(const std::vector<Neighbour>& neighbours, const Marks& marks,
                                 int wanted) {
  std::vector<Neighbour> kept;
  Index first = 0;
  for (const auto& [rank, part] : neighbours) {
    const Index size = std::count(marks.begin() + part.first, marks.begin() + part.end(), wanted);
    if (size > 0) kept.push_back({rank, {first, size}});
    first += size;
  }
  return kept;
}

/// The messages for those of the sent entries and of the ghosts that have the wanted mark.
HaloLists with_mark(const HaloLists& all, const Marks& sent, const Marks& ghosts, int wanted) {
  HaloLists some{
      with_mark(all.sources, ghosts, wanted), {}, with_mark(all.destinations, sent, wanted)};
  for (std::size_t n = 0; n < sent.size(); ++n) {
    if (sent[n] == wanted) some.sent.push_back(all.sent[n]);
  }
  return some;
}

struct MarkEarly {
  GhostRows rows;
  const int* coarse_places;
  std::uint8_t* marks;

  KOKKOS_FUNCTION void operator()(Index row) const {
    if (coarse_places[rows.places(row)] < 0) return;
    for (Index n = rows.starts(row); n < rows.starts(row + 1); ++n) marks[rows.ghosts(n)] = 1;
  }
};

/// Numbers the ghosts that have the mark 1 from 0. With `others` the rest follow, and else get -1.
Array<int*> numbers_by_mark(const Marks& marks, bool others) {
  std::vector<int> numbers(marks.size());
  int next[]{static_cast<int>(std::ranges::count(marks, 1)), 0};
  for (std::size_t n = 0; n < marks.size(); ++n)
    numbers[n] = others || marks[n] == 1 ? next[marks[n]]++ : -1;
  return to_device("squall::sparse::ghost_numbers", numbers);
}

struct Keep {
  double* kept;
  double* sums;

  KOKKOS_FUNCTION void operator()(Index row, int place, double sum) const {
    kept[place] += sum;
    sums[row] = sum;
  }
};

struct KeepCorrection {
  const int* places;
  Keep all;

  KOKKOS_FUNCTION void operator()(Index /*row*/, int number, double sum) const {
    all.kept[places[number]] += sum;
    all.sums[number] += sum;
  }
};

struct Subtract {
  const int* places;
  Keep all;
  KOKKOS_FUNCTION void operator()(Index row) const { all.kept[places[row]] -= all.sums[row]; }
};

}  // namespace

/// Where a ghost row is: in a vector, on the coarse level, or among all the ghost rows.
struct PlaceOf {
  const int* places = nullptr;
  const int* coarse_places = nullptr;

  KOKKOS_FUNCTION int operator()(Index row) const {
    if (places == nullptr) return static_cast<int>(row);
    return coarse_places == nullptr ? places[row] : coarse_places[places[row]];
  }
};

/// Some of the entries. Row n gets the place `place_of(n)`, and ghost g the number `numbers(g)`.
/// Whatever gets -1 is left out, and so is a row that has no entry then.
GhostRows select(const GhostRows& all, const PlaceOf& place_of, const Array<const int*>& numbers) {
  const Index rows = std::ssize(all.places);
  if (rows == 0) return {};
  const Array<Index*> firsts("squall::sparse::ghost_rows", rows + 1);
  const Index entries = each_with_sum(
      "squall::sparse::select_entries", rows + 1,
      KOKKOS_LAMBDA(Index row) {
        Index count = 0;
        if (row == rows || place_of(row) < 0) return count;
        for (Index n = all.starts(row); n < all.starts(row + 1); ++n)
          count += numbers(all.ghosts(n)) >= 0 ? 1 : 0;
        return count;
      },
      KOKKOS_LAMBDA(Index row, Index before) { firsts(row) = before; });
  const auto is_taken = KOKKOS_LAMBDA(Index row) { return firsts(row + 1) > firsts(row) ? 1 : 0; };
  const Index count = each_with_sum("squall::sparse::count_selected", rows, is_taken,
                                    KOKKOS_LAMBDA(Index, Index){});
  GhostRows some{Array<int*>("squall::sparse::ghost_rows", count),
                 Array<Index*>("squall::sparse::ghost_rows", count + 1),
                 Array<int*>("squall::sparse::ghost_rows", entries),
                 Array<double*>("squall::sparse::ghost_rows", entries)};
  each_with_sum(
      "squall::sparse::select_rows", rows, is_taken, KOKKOS_LAMBDA(Index row, Index before) {
        if (is_taken(row) == 0) return;
        some.places(before) = place_of(row);
        some.starts(before + 1) = firsts(row + 1);
        for (Index n = all.starts(row), to = firsts(row); n < all.starts(row + 1); ++n) {
          if (numbers(all.ghosts(n)) < 0) continue;
          some.ghosts(to) = numbers(all.ghosts(n));
          some.values(to++) = all.values(n);
        }
      });
  return some;
}

CycleHalo::CycleHalo(const ColouredMatrix& matrix, const Array<const int*>& coarse_places,
                     const Communicator& comm, HaloPath path) {
  const HaloLists& all = matrix.halo_lists();
  Marks early;
  Marks sent_late;
  comm.all_succeed([&] {
    const GhostRows& rows = matrix.format().ghost_rows;
    const Array<std::uint8_t*> marks("squall::sparse::marks", all.ghost_count());
    each("squall::sparse::mark_early", std::ssize(rows.places),
         MarkEarly{rows, coarse_places.data(), marks.data()});
    early = to_vector(marks);
    for (const int place : entries_at(coarse_places, all.sent))
      sent_late.push_back(place >= 0 ? 1 : 0);
  });
  const Marks sent_early = trade_marks(early, all.sources, comm);
  const Marks late = trade_marks(sent_late, all.destinations, comm);

  comm.all_succeed([&] {
    early_ = std::make_unique<VectorHalo>(with_mark(all, sent_early, early, 1), comm, path);
    rest_ = std::make_unique<VectorHalo>(with_mark(all, sent_early, early, 0), comm, path);
    late_ = std::make_unique<VectorHalo>(with_mark(all, sent_late, late, 1), comm, path);
    const GhostRows& rows = matrix.format().ghost_rows;
    const Array<int*> early_first = numbers_by_mark(early, /*others=*/true);
    all_ = select(rows, {rows.places.data()}, early_first);
    of_coarse_rows_ = select(rows, {rows.places.data(), coarse_places.data()}, early_first);
    of_corrections_ = select(rows, {}, numbers_by_mark(late, /*others=*/false));
    ghosts_ = Array<double*>(uninitialized("squall::sparse::ghosts"), early.size());
    corrections_ = Array<double*>(uninitialized("squall::sparse::ghosts"), late_->size());
    sums_ = Array<double*>(uninitialized("squall::sparse::ghost_sums"), all_.places.size());
  });
}

void CycleHalo::add_ghosts(const DefaultExec& exec, double* kept) const {
  all_.multiply(exec, ghosts_.data(), Keep{kept, sums_.data()});
}

void CycleHalo::correct(const DefaultExec& exec, const double* x, double* kept) {
  late_->run(exec, x, corrections_.data());
  of_corrections_.multiply(exec, corrections_.data(),
                           KeepCorrection{all_.places.data(), {kept, sums_.data()}});
}

void CycleHalo::subtract(const DefaultExec& exec, double* kept) const {
  static const std::string label = "squall::sparse::coloured::subtract_ghosts";
  each(exec, label, std::ssize(sums_), Subtract{all_.places.data(), {kept, sums_.data()}});
}

}  // namespace squall::sparse::coloured
