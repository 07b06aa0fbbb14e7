#include <squall/sparse/detail/tuned/diagonals.hpp>

#include <climits>

namespace squall::sparse {
namespace {

/// Merges the rows of a slice by their distance from the diagonal. Each row keeps its order.
class Merge {
public:
  KOKKOS_FUNCTION Merge(const RowsView& rows, int first_row) : rows_(rows) {
    first_ = rows.starts[first_row];
    for (int lane = 0; lane <= slice_lanes; ++lane) {
      const Index start = rows.starts[Kokkos::min(first_row + lane, rows.rows)] - first_;
      starts_[lane] = static_cast<int>(Kokkos::min<Index>(start, INT_MAX / 2));
    }
    left_ = starts_[slice_lanes];
    if (left_ > slice_lanes * piece_length) return;
    for (int lane = 0; lane < slice_lanes; ++lane) {
      next_[lane] = starts_[lane];
      look_ahead(rows, first_, lane);
    }
  }

  /// The entries that no step has taken yet.
  KOKKOS_FUNCTION int left() const { return left_; }

  /// Makes the next step, and calls `take(lane, entry)` for each of its entries.
  template <class Take> KOKKOS_FUNCTION Step step(const Take& take) {
    Step step{INT_MAX, 0};
    for (const int base : bases_) step.base = Kokkos::min(step.base, base);
    const RowsView rows = rows_;  // A copy stays in registers.
    const Index first = first_;
    for (int lane = 0; lane < slice_lanes; ++lane) {
      if (bases_[lane] != step.base) continue;
      step.lanes |= 1U << lane;
      take(lane, first + next_[lane]++);
      look_ahead(rows, first, lane);
    }
    left_ -= Kokkos::Experimental::popcount_builtin(step.lanes);
    return step;
  }

private:
  KOKKOS_FORCEINLINE_FUNCTION void look_ahead(const RowsView& rows, Index first, int lane) {
    bases_[lane] =
        next_[lane] < starts_[lane + 1] ? rows.column(first + next_[lane]) - lane : INT_MAX;
  }

  const RowsView& rows_;
  Index first_;
  int left_;
  int starts_[slice_lanes + 1];  // counted from first_
  int next_[slice_lanes];        // likewise
  int bases_[slice_lanes];       // of the step that would take each lane's next entry
};

struct SliceFacts {
  std::uint8_t steps;  // 0 if diagonals do not suit it
  bool has_ghosts;
};

struct SurveySlices {
  RowsView rows;
  SliceFacts* facts;

  KOKKOS_FUNCTION void operator()(Index number) const {
    facts[number] = {};
    Merge merge(rows, static_cast<int>(number) * slice_lanes);
    // With more padding than this, 16-bit columns would take fewer bytes.
    const Index most_steps =
        Kokkos::min(merge.left() * Index{6} / 5 / slice_lanes, Index{piece_length});
    SliceFacts found{};
    for (; merge.left() > 0; ++found.steps) {
      if (merge.left() > (most_steps - found.steps) * slice_lanes) return;
      const Step step = merge.step([](int /*lane*/, Index /*entry*/) {});
      found.has_ghosts |=
          step.base + Kokkos::bit_width(step.lanes) * Index{1} > rows.layout.own.size;
    }
    facts[number] = found;
  }
};

struct FillSlices {
  RowsView rows;
  const Slice* slices;
  Step* steps;
  double* values;

  KOKKOS_FUNCTION void operator()(Index number) const {
    const Slice slice = slices[number];
    Merge merge(rows, slice.first_row);
    for (Index n = slice.first_step; n < slice.first_step + slice.steps; ++n) {
      double* const to = values + n * slice_lanes;
      steps[n] = merge.step([&](int lane, Index entry) { to[lane] = rows.values[entry]; });
      for (std::uint32_t idle = ~steps[n].lanes; idle != 0; idle &= idle - 1)
        to[Kokkos::Experimental::countr_zero_builtin(idle)] = 0;
    }
  }
};

/// A few slices between other rows would save little, and would cut those into small chunks.
void drop_short_runs(std::vector<SliceFacts>& facts) {
  constexpr Index shortest = 4;
  const auto count = std::ssize(facts);
  for (Index first = 0, end = 0; first < count; first = end + 1) {
    for (end = first; end < count && facts[end].steps > 0;) ++end;
    if (end - first < std::min(shortest, count))
      std::fill(facts.begin() + first, facts.begin() + end, SliceFacts{});
  }
}

}  // namespace

Diagonals::Diagonals(const Source& source, const RowsView& rows, Index least_entries) {
  const Array<SliceFacts*> survey(uninitialized("squall::sparse::survey"),
                                  (rows.rows + slice_lanes - 1) / slice_lanes);
  for_each_uneven(source.exec, "squall::sparse::survey_slices", std::ssize(survey),
                  SurveySlices{rows, survey.data()});
  std::vector<SliceFacts> facts = to_vector(survey);
  drop_short_runs(facts);

  std::vector<Slice> lists[2];  // by Part
  Index step_count = 0;
  for (int first = 0; first < rows.rows; first += slice_lanes) {
    const SliceFacts slice = facts[first / slice_lanes];
    if (slice.steps > 0) {
      lists[slice.has_ghosts ? 1 : 0].push_back({step_count, slice.steps, first});
      step_count += slice.steps;
      continue;
    }
    if (other_rows.empty() || other_rows.back().end() < first) other_rows.push_back({first, 0});
    other_rows.back().size += std::min(slice_lanes, rows.rows - first);
  }
  entries = source.matrix.entries();
  if (!other_rows.empty()) entries -= entries_in(source.matrix.starts_on_host(), other_rows);
  if (entries < least_entries && !other_rows.empty()) {
    entries = 0;
    other_rows = {{0, rows.rows}};
    return;
  }

  slices.interior = std::ssize(lists[0]);
  lists[0].insert(lists[0].end(), lists[1].begin(), lists[1].end());
  slices.items = to_device("squall::sparse::slices", lists[0]);
  steps = Array<Step*>(uninitialized("squall::sparse::steps"), step_count);
  values = Array<double*>(uninitialized("squall::sparse::values"), step_count * slice_lanes);
  for_each_uneven(source.exec, "squall::sparse::fill_slices", std::ssize(slices.items),
                  FillSlices{rows, slices.items.data(), steps.data(), values.data()});
}

double Diagonals::bytes() const {
  return static_cast<double>(slices.items.size() * sizeof(Slice) + steps.size() * sizeof(Step) +
                             values.size() * sizeof(double));
}

}  // namespace squall::sparse
