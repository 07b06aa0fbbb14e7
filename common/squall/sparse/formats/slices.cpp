#include <squall/sparse/formats/slices.hpp>

#include <algorithm>
#include <cmath>
#include <limits>
#include <span>

namespace squall::sparse {
namespace {

/// A row, or a piece of one.
struct Lane {
  std::int64_t first;
  int length;
  int target;
};

class Builder {
public:
  Builder(const Matrix& matrix, const Ghosts& ghosts, bool tuned)
      : matrix_(matrix), columns_(ghosts.columns), tuned_(tuned) {}

  Slices build(const std::vector<int>& rows) {
    std::int64_t entries = 0;
    std::int64_t in_long_rows = 0;
    for (const int row : rows) {
      entries += length(row);
      in_long_rows += length(row) > piece_length ? length(row) : 0;
    }
    // Few slices of a graph could be compressed, and each encoding costs a launch.
    const bool is_graph = tuned_ && 4 * in_long_rows > entries;
    compresses_ = tuned_ && !is_graph;
    out_.values.reserve(entries + entries / 8);

    for (std::size_t n = 0; n < rows.size();) {
      const bool full_run = rows[n] % slice_lanes == 0 && n + slice_lanes <= rows.size() &&
                            rows[n + slice_lanes - 1] == rows[n] + slice_lanes - 1;
      if (compresses_ && full_run && try_diagonals(rows[n])) {
        n += slice_lanes;
      } else {
        add_lanes(rows[n++]);
      }
    }
    sort_lanes();
    for (std::size_t n = 0; n < lanes_.size(); n += slice_lanes) {
      add_indexed(
          std::span(lanes_).subspan(n, std::min<std::size_t>(slice_lanes, lanes_.size() - n)));
    }
    if (is_graph) {
      order_by_popularity();
      // A GPU should start the longest slices first, or it ends up waiting for them.
      auto& wide = slices(Encoding::wide);
      std::stable_sort(wide.begin(), wide.end(),
                       [](const Slice& a, const Slice& b) { return a.steps > b.steps; });
    }
    require(out_.steps.size() < std::numeric_limits<int>::max(),
            "a rank has too many entries; use more ranks");
    return std::move(out_);
  }

private:
  int length(int row) const {
    return static_cast<int>(matrix_.starts[row + 1] - matrix_.starts[row]);
  }

  /// Merges 32 rows by their distance from the diagonal, and keeps the result if it takes fewer
  /// bytes than 16-bit offsets would.
  bool try_diagonals(int first_row) {
    std::int64_t next[slice_lanes];
    const std::int64_t* const ends = &matrix_.starts[first_row + 1];
    std::copy_n(&matrix_.starts[first_row], slice_lanes, next);
    std::int64_t left = ends[slice_lanes - 1] - next[0];
    const std::int64_t most_steps =
        std::min<std::int64_t>(left * 5 / 4 / slice_lanes, piece_length);
    const std::size_t first_step = out_.steps.size();

    for (std::int64_t step = 0; left > 0; ++step) {
      if (left > (most_steps - step) * slice_lanes) {
        out_.steps.resize(first_step);
        out_.values.resize(first_step * slice_lanes);
        return false;
      }
      std::int64_t least = std::numeric_limits<std::int64_t>::max();
      int base = 0;
      for (int lane = 0; lane < slice_lanes; ++lane) {
        if (next[lane] == ends[lane] || matrix_.columns[next[lane]] - lane >= least) continue;
        least = matrix_.columns[next[lane]] - lane;
        base = columns_[next[lane]] - lane;
      }
      double* const values = add_step(base);
      for (int lane = 0; lane < slice_lanes; ++lane) {
        if (next[lane] == ends[lane] || columns_[next[lane]] - lane != base) continue;
        out_.steps.back().lanes |= 1U << lane;
        values[lane] = matrix_.values[next[lane]++];
        --left;
      }
    }
    slices(Encoding::diagonal)
        .push_back({static_cast<int>(first_step), static_cast<int>(out_.steps.size() - first_step),
                    0, first_row});
    return true;
  }

  void add_lanes(int row) {
    if (!tuned_ || length(row) <= piece_length)
      return lanes_.push_back({matrix_.starts[row], length(row), row});
    const int first_piece = out_.pieces;
    for (int done = 0; done < length(row); done += piece_length) {
      lanes_.push_back(
          {matrix_.starts[row] + done, std::min(piece_length, length(row) - done), ~out_.pieces++});
    }
    out_.long_rows.push_back({row, first_piece, out_.pieces - first_piece});
  }

  /// A slice is as long as its longest lane. Sorting over a wider window wastes less on padding,
  /// but scatters the reads of x, so `tuned` takes the narrowest window that wastes little.
  void sort_lanes() {
    const auto count = std::ssize(lanes_);
    std::int64_t entries = 0;
    for (const Lane& lane : lanes_) entries += lane.length;
    for (out_.window = 256;; out_.window *= 4) {
      for (std::int64_t first = 0; first < count; first += out_.window) {
        std::stable_sort(lanes_.begin() + first,
                         lanes_.begin() + std::min(first + out_.window, count),
                         [](const Lane& a, const Lane& b) { return a.length > b.length; });
      }
      std::int64_t padded = 0;
      for (std::int64_t first = 0; first < count; first += slice_lanes)
        padded += std::int64_t{slice_lanes} * lanes_[first].length;
      if (!tuned_ || out_.window >= count || padded <= entries + entries / 16) return;
    }
  }

  void add_indexed(std::span<const Lane> lanes) {
    const int steps = lanes[0].length;
    const std::size_t first_step = out_.steps.size();
    std::vector<int>& indices = scratch_;
    indices.assign(static_cast<std::size_t>(steps) * slice_lanes, 0);
    bool narrow = compresses_;
    for (int step = 0; step < steps; ++step) {
      double* const values = add_step(std::numeric_limits<int>::max());
      Step& added = out_.steps.back();
      int most = 0;
      for (std::size_t lane = 0; lane < lanes.size() && step < lanes[lane].length; ++lane) {
        const int column = columns_[lanes[lane].first + step];
        indices[static_cast<std::size_t>(step) * slice_lanes + lane] = column;
        values[lane] = matrix_.values[lanes[lane].first + step];
        added = {std::min(added.base, column), added.lanes | 1U << lane};
        most = std::max(most, column);
      }
      narrow = narrow && most - added.base <= std::numeric_limits<std::uint16_t>::max();
    }

    const std::size_t first_index = (narrow ? out_.narrow.size() : out_.wide.size()) / slice_lanes;
    slices(narrow ? Encoding::narrow : Encoding::wide)
        .push_back({static_cast<int>(first_step), steps, static_cast<int>(first_index),
                    ~static_cast<int>(out_.targets.size() / slice_lanes)});
    for (std::size_t lane = 0; lane < slice_lanes; ++lane)
      out_.targets.push_back(lane < lanes.size() ? lanes[lane].target : ~0);
    if (!narrow) return void(out_.wide.insert(out_.wide.end(), indices.begin(), indices.end()));
    for (std::size_t n = 0; n < indices.size(); ++n) {
      out_.narrow.push_back(static_cast<std::uint16_t>(
          std::max(0, indices[n] - out_.steps[first_step + n / slice_lanes].base)));
    }
  }

  /// In a graph a few columns take most of the reads, but lie scattered, each in a cache line of
  /// its own. Gathering x into order of popularity before each product lets the cache hold many
  /// more.
  void order_by_popularity() {
    if (out_.wide.empty()) return;
    std::vector<std::int64_t> reads(*std::max_element(out_.wide.begin(), out_.wide.end()) + 1);
    for (const int column : out_.wide) ++reads[column];
    std::vector<int> order;
    for (int column = 0; column < std::ssize(reads); ++column) {
      if (reads[column] > 0) order.push_back(column);
    }
    std::stable_sort(order.begin(), order.end(), [&](int a, int b) { return reads[a] > reads[b]; });
    std::int64_t reads_of_top_tenth = 0;
    for (std::size_t n = 1; n < order.size() / 10; ++n)
      reads_of_top_tenth += reads[order[n]];  // The first may be padding.
    if (2 * reads_of_top_tenth < std::ssize(out_.wide) || out_.wide.size() < 8 * order.size())
      return;

    std::vector<int> place(reads.size());
    for (int n = 0; n < std::ssize(order); ++n) place[order[n]] = n;
    for (int& column : out_.wide) column = place[column];
    out_.popular = std::move(order);
  }

  /// Returns the step's values, which start as zeros.
  double* add_step(int base) {
    out_.steps.push_back({base, 0});
    out_.values.resize(out_.steps.size() * slice_lanes);
    return &out_.values[out_.values.size() - slice_lanes];
  }

  std::vector<Slice>& slices(Encoding encoding) { return out_.slices[static_cast<int>(encoding)]; }

  const Matrix& matrix_;
  const std::vector<int>& columns_;
  bool tuned_;
  bool compresses_ = false;
  std::vector<Lane> lanes_;
  std::vector<int> scratch_;
  Slices out_;
};

}  // namespace

std::string Slices::description() const {
  const auto percent = [&](std::size_t count) {
    return std::nearbyint(static_cast<double>(count) /
                          (std::max(1.0, static_cast<double>(values.size())) / 100));
  };
  return text("slices of 32 rows, ", percent(values.size() - narrow.size() - wide.size()),
              "% as diagonals, ", percent(narrow.size()), "% with 16-bit and ",
              percent(wide.size()), "% with 32-bit columns; sorted within ", window, " rows; ",
              long_rows.size(), " long rows split",
              popular.empty() ? "" : "; x gathered by popularity");
}

Slices make_slices(const Matrix& matrix, const Ghosts& ghosts, const std::vector<int>& rows,
                   bool tuned) {
  return Builder(matrix, ghosts, tuned).build(rows);
}

}  // namespace squall::sparse
