#include <squall/sparse/detail/tuned/sorted.hpp>

#include <squall/launch/launch.hpp>

#include <climits>

namespace squall::sparse {
namespace {

constexpr int bundles_a_window = window_rows / bundle_lanes;

/// Gives each row its length, or `idle` if it is not to be taken.
struct MeasureRows {
  RowsView rows;
  const Interval* offered;
  Index count;
  std::uint8_t* lengths;

  KOKKOS_FUNCTION bool is_offered(Index row) const {
    Index low = 0;
    for (Index left = count; left > 1; left -= left / 2)
      low += offered[low + left / 2].first <= row ? left / 2 : 0;
    return row >= offered[low].first && row < offered[low].first + offered[low].size;
  }

  KOKKOS_FUNCTION void operator()(Index row) const {
    const Index length = is_offered(row) ? rows.starts[row + 1] - rows.starts[row] : INT_MAX;
    lengths[row] = length <= piece_length ? static_cast<std::uint8_t>(length) : Lane::idle;
  }
};

/// A row's place is the number of those in its window that come before it. Idle ones come last.
struct SortWindows {
  const std::uint8_t* lengths;
  Lane* sorted;

  KOKKOS_FUNCTION void operator()(Index row) const {
    const Index first = row / window_rows * window_rows;
    const auto own = static_cast<int>(row - first);
    const auto key = [&](int n) {
      return static_cast<std::uint8_t>(lengths[first + n] + 1) * window_rows - n;
    };
    const int own_key = key(own);
    int place = 0;
    SQUALL_UNROLL_BY(16)
    for (int n = 0; n < window_rows; ++n) place += key(n) > own_key ? 1 : 0;
    sorted[first + place] = {static_cast<std::uint8_t>(own), lengths[row]};
  }
};

struct BundleFacts {
  int least_column;
  std::uint16_t entries;
  std::uint8_t steps;
  bool is_idle : 1;
  bool is_narrow : 1;
  bool has_ghosts : 1;
};

struct SurveyBundles {
  RowsView rows;
  const Lane* sorted;
  BundleFacts* facts;

  KOKKOS_FUNCTION void operator()(Index number) const {
    const Lane* const lanes = sorted + number * bundle_lanes;
    int least = INT_MAX;
    int most = -1;
    int entries = 0;
    for (int place = 0; place < bundle_lanes && lanes[place].length != Lane::idle; ++place) {
      const Index first = rows.starts[number / bundles_a_window * window_rows + lanes[place].row];
      const int length = lanes[place].length;
      // Without ghosts, the places in x rise along a row.
      const int stride = rows.layout.ghost_count == 0 && length > 1 ? length - 1 : 1;
      for (int n = 0; n < length; n += stride) {
        least = Kokkos::min(least, rows.column(first + n));
        most = Kokkos::max(most, rows.column(first + n));
      }
      entries += length;
    }
    least = entries > 0 ? least : 0;
    facts[number] = {least,
                     static_cast<std::uint16_t>(entries),
                     lanes[0].length,
                     lanes[0].length == Lane::idle,
                     most - least < 1 << 16,
                     most >= rows.layout.own.size};
  }
};

struct FillBundles {
  RowsView rows;
  const Lane* sorted;
  const Bundle* bundles;
  Lane* lanes;
  double* values;
  std::uint16_t* indices;

  KOKKOS_FUNCTION void operator()(Index thread) const {
    const Bundle bundle = bundles[thread / bundle_lanes];
    const Index place = thread % bundle_lanes;
    const Lane lane = lanes[thread] = sorted[Index{bundle.number} * bundle_lanes + place];
    if (lane.length == Lane::idle) return;
    const Index first =
        rows.starts[Index{bundle.number / bundles_a_window} * window_rows + lane.row];
    std::uint16_t* const stored = indices + Index{bundle.first_index} * bundle_lanes;
    for (Index n = 0; n < lane.length; ++n) {
      const Index at = n * bundle_lanes + place;
      const int index = rows.column(first + n) - bundle.base;
      values[Index{bundle.first_step} * bundle_lanes + at] = rows.values[first + n];
      if (bundle.is_narrow) {
        stored[at] = static_cast<std::uint16_t>(index);
      } else {
        reinterpret_cast<int*>(stored)[at] = index;
      }
    }
  }
};

std::vector<Interval> long_rows_of(const DeviceMatrix& matrix,
                                   const std::vector<Interval>& offered) {
  const std::vector<Index>& starts = matrix.starts_on_host();
  std::vector<Interval> found;
  for (const Interval some : offered) {
    for (Index row = some.first; row < some.end(); ++row) {
      if (starts[row + 1] - starts[row] <= piece_length) continue;
      if (found.empty() || found.back().end() < row) found.push_back({row, 0});
      ++found.back().size;
    }
  }
  return found;
}

}  // namespace

SortedRows::SortedRows(const Source& source, const RowsView& rows,
                       const std::vector<Interval>& offered, const Demands& demands)
    : other_rows(offered) {
  Index offered_entries = 0;
  for (const Interval some : offered)
    offered_entries +=
        source.matrix.starts_on_host()[some.end()] - source.matrix.starts_on_host()[some.first];
  if (offered.empty() || offered_entries < demands.least_entries) return;
  const DefaultExec& exec = source.exec;
  const Index places = (rows.rows + Index{window_rows} - 1) / window_rows * window_rows;
  const Array<Interval*> intervals = to_device("squall::sparse::survey", offered);
  const Array<std::uint8_t*> lengths(uninitialized("squall::sparse::survey"), places);
  const Array<Lane*> sorted(uninitialized("squall::sparse::survey"), places);
  const Array<BundleFacts*> survey(uninitialized("squall::sparse::survey"), places / bundle_lanes);
  parallel_for(exec, "squall::sparse::measure_rows", places,
               MeasureRows{rows, intervals.data(), std::ssize(offered), lengths.data()});
  parallel_for(exec, "squall::sparse::sort_windows", places,
               SortWindows{lengths.data(), sorted.data()});
  for_each_uneven(exec, "squall::sparse::survey_bundles", std::ssize(survey),
                  SurveyBundles{rows, sorted.data(), survey.data()});

  std::vector<Bundle> lists[2];  // by Part
  lists[0].reserve(survey.size());
  Index steps = 0;
  Index index_units = 0;
  std::uint32_t number = 0;
  for (const BundleFacts facts : to_vector(survey)) {
    ++number;
    if (facts.is_idle) continue;
    lists[facts.has_ghosts ? 1 : 0].push_back({static_cast<std::uint32_t>(steps),
                                               static_cast<std::uint32_t>(index_units),
                                               facts.least_column, number - 1, facts.is_narrow});
    steps += facts.steps;
    index_units += Index{facts.steps} * (facts.is_narrow ? 1 : 2);
    entries += facts.entries;
    narrow_entries += facts.is_narrow ? facts.entries : 0;
  }
  if (index_units > UINT32_MAX ||
      static_cast<double>(entries) < demands.least_share * static_cast<double>(offered_entries) ||
      static_cast<double>(steps * bundle_lanes) >
          demands.most_padding * static_cast<double>(entries)) {
    entries = narrow_entries = 0;
    return;
  }

  bundles.interior = std::ssize(lists[0]);
  lists[0].insert(lists[0].end(), lists[1].begin(), lists[1].end());
  bundles.items = to_device("squall::sparse::bundles", lists[0]);
  lanes = Array<Lane*>(uninitialized("squall::sparse::lanes"), lists[0].size() * bundle_lanes);
  values = Array<double*>(uninitialized("squall::sparse::values"), steps * bundle_lanes);
  indices =
      Array<std::uint16_t*>(uninitialized("squall::sparse::indices"), index_units * bundle_lanes);
  parallel_for(exec, "squall::sparse::fill_bundles", lanes.size(),
               FillBundles{rows, sorted.data(), bundles.items.data(), lanes.data(), values.data(),
                           indices.data()});
  other_rows =
      entries < offered_entries ? long_rows_of(source.matrix, offered) : std::vector<Interval>();
  exec.fence("squall::sparse::fill_bundles");
}

double SortedRows::bytes() const {
  return static_cast<double>(bundles.items.size() * sizeof(Bundle) + lanes.size() * sizeof(Lane) +
                             12 * entries - 2 * narrow_entries);
}

}  // namespace squall::sparse
