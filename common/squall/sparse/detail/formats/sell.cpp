// Sliced ELLPACK (Kreutzer and others, 2014). A slice has 32 lanes, and each lane sums one row, one
// entry in each step. Entries are stored step by step, so neighbouring lanes read neighbouring
// memory. A slice is as long as its longest row, so rows are first sorted by length, within
// windows.

#include <squall/launch/launch.hpp>
#include <squall/sparse/detail/formats/row_set.hpp>

#include <algorithm>

namespace squall::sparse {
namespace {

constexpr int sell_lanes = 32;
constexpr int sell_window = 256;

struct SellSlices {
  const Index* starts;  // of each slice
  const int* targets;   // the row of each lane
  const int* lengths;   // likewise; padding is never multiplied, since x may be infinite
  const int* columns;
  const double* values;
  Index rows;
  const double* x;
  double* y;

  /// Multiplies `Width` neighbouring lanes: one on a GPU, and a whole slice on a CPU.
  template <int Width> KOKKOS_FORCEINLINE_FUNCTION void multiply(Index first_lane) const {
    const Index first = starts[first_lane / sell_lanes] + first_lane % sell_lanes;
    double sums[Width]{};
    auto busy = static_cast<int>(Kokkos::min<Index>(Width, rows - first_lane));
    const int steps = lengths[first_lane];
    for (int step = 0; step < steps; ++step) {
      while (Width > 1 && lengths[first_lane + busy - 1] <= step) --busy;
      const Index n = first + Index{step} * sell_lanes;
      for (int lane = 0; lane < (Width > 1 ? busy : 1); ++lane)
        sums[lane] = Kokkos::fma(values[n + lane], x[columns[n + lane]], sums[lane]);
    }
    for (int lane = 0; lane < Width && first_lane + lane < rows; ++lane)
      y[targets[first_lane + lane]] = sums[lane];
  }

  static constexpr int width = ExecTraits<>::is_gpu ? 1 : sell_lanes;
  KOKKOS_FUNCTION void operator()(Index item) const { multiply<width>(item * width); }
};

class Sell : public RowFormat {
public:
  explicit Sell(const RowSet& set) {
    std::vector<int> rows = set.rows;
    const auto count = std::ssize(rows);
    for (Index first = 0; first < count; first += sell_window) {
      std::stable_sort(rows.begin() + first, rows.begin() + std::min(first + sell_window, count),
                       [&](int a, int b) { return set.length(a) > set.length(b); });
    }
    std::vector<Index> starts{0};
    for (Index first = 0; first < count; first += sell_lanes)
      starts.push_back(starts.back() + sell_lanes * set.length(rows[first]));

    std::vector<int> lengths;
    std::vector<int> columns(starts.back());
    std::vector<double> values(starts.back());
    for (Index lane = 0; lane < count; ++lane) {
      lengths.push_back(static_cast<int>(set.length(rows[lane])));
      for (Index step = 0; step < lengths.back(); ++step) {
        const Index from = set.matrix.starts[rows[lane]] + step;
        const Index to = starts[lane / sell_lanes] + step * sell_lanes + lane % sell_lanes;
        columns[to] = set.column(from);
        values[to] = set.matrix.values[from];
      }
    }
    starts_ = upload("starts", starts);
    targets_ = upload("targets", rows);
    lengths_ = upload("lengths", lengths);
    columns_ = upload("columns", columns);
    values_ = upload("values", values);
  }

  void multiply(const DefaultExec& exec, const double* x, double* y) const override {
    const auto rows = static_cast<Index>(targets_.size());
    if (rows == 0) return;
    static const std::string label = "squall::sparse::sell";
    // Kokkos launches sooner if it has few block sizes to choose from.
    using Lanes = Kokkos::RangePolicy<Kokkos::IndexType<Index>, Kokkos::LaunchBounds<64>>;
    Kokkos::parallel_for(
        label,
        Lanes(exec, 0, (rows + SellSlices::width - 1) / SellSlices::width, Kokkos::ChunkSize(8)),
        SellSlices{starts_.data(), targets_.data(), lengths_.data(), columns_.data(),
                   values_.data(), rows, x, y});
  }

  std::string description() const override {
    return text("slices of ", sell_lanes, " rows, sorted within ", sell_window, " rows");
  }

private:
  Array<const Index*> starts_;
  Array<const int*> targets_;
  Array<const int*> lengths_;
  Array<const int*> columns_;
  Array<const double*> values_;
};

}  // namespace

std::unique_ptr<Format> make_sell(const Source& source) {
  return std::make_unique<TwoRowSets<Sell>>(source);
}

}  // namespace squall::sparse
