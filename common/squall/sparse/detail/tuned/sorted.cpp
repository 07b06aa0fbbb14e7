#include <squall/sparse/detail/tuned/sorted.hpp>

#include <squall/launch/launch.hpp>

#include <algorithm>
#include <climits>
#include <numeric>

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

/// A team holds its place on the GPU until its last bundle has ended. So bundles that are long, and
/// much longer than the mean, come first. The rest stay beside the others of their window, with
/// which they share the cache lines of x and y.
std::vector<std::uint32_t> launch_order(const std::vector<BundleFacts>& bundles) {
  double steps = 0;
  double used = 0;
  for (const BundleFacts facts : bundles) {
    steps += facts.is_idle ? 0 : facts.steps;
    used += facts.is_idle ? 0 : 1;
  }
  std::vector<std::uint32_t> order(bundles.size());
  std::iota(order.begin(), order.end(), 0);
  constexpr int least_steps = 48;
  const auto is_long = [&](std::uint32_t n) {
    return !bundles[n].is_idle && bundles[n].steps >= least_steps &&
           bundles[n].steps * used > 2 * steps;
  };
  std::stable_sort(order.begin(), std::stable_partition(order.begin(), order.end(), is_long),
                   [&](auto a, auto b) { return bundles[a].steps / 8 > bundles[b].steps / 8; });
  return order;
}

}  // namespace

std::vector<Interval> rows_by_length(const std::vector<Index>& starts,
                                     const std::vector<Interval>& offered, bool are_long) {
  std::vector<Interval> found;
  for (const Interval some : offered) {
    for (Index row = some.first; row < some.end(); ++row) {
      if ((starts[row + 1] - starts[row] > piece_length) != are_long) continue;
      if (found.empty() || found.back().end() < row) found.push_back({row, 0});
      ++found.back().size;
    }
  }
  return found;
}

SortedRows::SortedRows(const Source& source, const RowsView& rows,
                       const std::vector<Interval>& offered, const Demands& demands)
    : other_rows(offered) {
  if (!offered.empty())
    *this = SortedRows(source.exec, rows, source.matrix.starts_on_host(), offered, demands);
}

SortedRows::SortedRows(const DefaultExec& exec, const RowsView& rows,
                       const std::vector<Index>& starts, const std::vector<Interval>& offered,
                       const Demands& demands)
    : other_rows(offered) {
  const Index offered_entries = entries_in(starts, offered);
  if (offered.empty() || offered_entries < demands.least_entries) return;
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
  const std::vector<BundleFacts> surveyed = to_vector(survey);
  for (const std::uint32_t number : launch_order(surveyed)) {
    const BundleFacts facts = surveyed[number];
    if (facts.is_idle) continue;
    lists[facts.has_ghosts ? 1 : 0].push_back({static_cast<std::uint32_t>(steps),
                                               static_cast<std::uint32_t>(index_units),
                                               facts.least_column, number, facts.is_narrow});
    steps += facts.steps;
    index_units += Index{facts.steps} * (facts.is_narrow ? 1 : 2);
    entries += facts.entries;
    narrow_entries += facts.is_narrow ? facts.entries : 0;
  }
  if (index_units > UINT32_MAX ||
      static_cast<double>(entries) < demands.least_share * static_cast<double>(offered_entries) ||
      static_cast<double>(steps * bundle_lanes) >
          demands.most_padding * static_cast<double>(offered_entries)) {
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
  other_rows = entries < offered_entries ? rows_by_length(starts, offered, /*are_long=*/true)
                                         : std::vector<Interval>();
  exec.fence("squall::sparse::fill_bundles");
}

double SortedRows::bytes() const {
  return static_cast<double>(bundles.items.size() * sizeof(Bundle) + lanes.size() * sizeof(Lane) +
                             12 * entries - 2 * narrow_entries);
}

}  // namespace squall::sparse
