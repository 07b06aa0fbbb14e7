// The variant `tuned`. Rows that lie on few diagonals go into slices. On a GPU the others are
// sorted into bundles if hardly any are long, or else if many are, which are then cut into pieces.
// All that remain go into chunks. Kernels on the device choose and build these forms.

#include <squall/launch/launch.hpp>
#include <squall/sparse/detail/tuned/chunk_rows.hpp>
#include <squall/sparse/detail/tuned/chunk_teams.hpp>
#include <squall/sparse/detail/tuned/diagonal_kernels.hpp>
#include <squall/sparse/detail/tuned/pieces.hpp>

#include <cmath>

namespace squall::sparse {

std::unique_ptr<Format> make_sell(const Source&);  // formats/sell.cpp

namespace {

/// With fewer entries than this, a GPU's product takes about as long as its launches and the
/// latency of its loads, and saving bytes gains nothing.
constexpr Index large_on_gpu = Index{1} << 19;

template <bool OnGpu> class Tuned : public Format {
public:
  Tuned(const Source& source, const RowsView& rows)
      : diagonals_(source, rows, OnGpu ? large_on_gpu : 0),
        has_pieces_(OnGpu && source.matrix.entries() >= large_on_gpu &&
                    has_many_long_rows(source.matrix, diagonals_.other_rows)),
        sorted_(source, rows, diagonals_.other_rows,
                OnGpu ? SortedRows::Demands{large_on_gpu, has_pieces_ ? 0 : 0.95, 3}
                      : SortedRows::never),
        pieces_(source, rows, sorted_.other_rows, has_pieces_),
        chunks_(source, rows, pieces_.other_rows, OnGpu && source.matrix.entries() >= large_on_gpu),
        rows_(rows.rows) {}

  void multiply(const DefaultExec& exec, Part part, const double* x, double* y) const override {
    if (const Interval some = chunks_.chunks.of(part); some.size > 0) {
      if constexpr (OnGpu) {
        launch_teams(exec, some, x, y);
      } else {
        static const std::string label = "squall::sparse::chunks";
        parallel_for(exec, label, some.size, ChunkRows(chunks_, some.first, x, y));
      }
    }
    if constexpr (OnGpu) {
      const Interval some = sorted_.bundles.of(part);
      if (part == pieces_.part && pieces_.rows.size() > 0) {
        launch_lanes<128, 1536>(exec, pieces_.sorted.bundles.items.size() + some.size,
                                PiecesAndRows(pieces_, {sorted_, some.first, x, y}));
        pieces_.join(exec, y);
      } else if (sorted_.values.size() > 8 * sorted_.lanes.size()) {
        // Long rows gain more from deep batches than from many threads.
        launch_lanes<128, 1536>(exec, some.size, SortedLanes<6>(sorted_, some.first, x, y));
      } else {
        launch_lanes<256, 2048>(exec, some.size, SortedLanes<4>(sorted_, some.first, x, y));
      }
    }
    if (const Interval some = diagonals_.slices.of(part); some.size > 0) {
      static const std::string label = "squall::sparse::slices";
      const SliceProduct product{diagonals_.slices.items.data() + some.first,
                                 diagonals_.steps.data(),
                                 diagonals_.values.data(),
                                 rows_,
                                 x,
                                 y};
      if constexpr (OnGpu) {
        // Slices differ in length, so each gets a warp of its own, which the GPU starts in order.
        using Lanes = Kokkos::RangePolicy<Kokkos::IndexType<Index>>;
        Kokkos::parallel_for(label, Lanes(exec, 0, some.size * slice_lanes), SliceLanes{product});
      } else {
        parallel_for(exec, label, some.size, WholeSlices{product});
      }
    }
  }

  std::string description() const override {
    const auto all = static_cast<double>(std::max<Index>(
        diagonals_.entries + sorted_.entries + pieces_.sorted.entries + chunks_.entries, 1));
    const auto percent = [&](Index count) {
      return std::nearbyint(100 * static_cast<double>(count) / all);
    };
    const std::pair<Index, const char*> shares[]{
        {diagonals_.entries, "as diagonals"},
        {sorted_.narrow_entries, "sorted with 16-bit columns"},
        {sorted_.entries - sorted_.narrow_entries, "sorted with 32-bit columns"},
        {pieces_.sorted.entries, "as sorted pieces of long rows"},
        {chunks_.narrow_entries, "streamed with 16-bit columns"},
        {chunks_.entries - chunks_.narrow_entries, "streamed with 32-bit columns"},
        {chunks_.entries_in_runs, "in runs of columns"}};
    std::string words;
    for (const auto& [count, how] : shares) {
      if (count > 0) words += text(words.empty() ? "" : ", ", percent(count), "% ", how);
    }
    return words.empty() ? "no entries" : words;
  }

  double bytes() const override {
    return diagonals_.bytes() + sorted_.bytes() + pieces_.bytes() + chunks_.bytes();
  }

private:
  template <unsigned team_size, unsigned resident, class Kernel>
  static void launch_lanes(const DefaultExec& exec, Index bundles, const Kernel& kernel) {
    static const std::string label = "squall::sparse::bundles";
    using Lanes = Kokkos::RangePolicy<Kokkos::IndexType<Index>,
                                      ExecTraits<>::LaunchBounds<team_size, resident>>;
    if (bundles > 0) Kokkos::parallel_for(label, Lanes(exec, 0, bundles * bundle_lanes), kernel);
  }

  void launch_teams(const DefaultExec& exec, Interval some, const double* x, double* y) const {
    static const std::string label = "squall::sparse::chunks";
    constexpr int team_size = ChunkTeams::team_size;
    constexpr int resident = ExecTraits<>::backend == Backend::hip ? 512 : 1024;
    using Bounds = ExecTraits<>::LaunchBounds<team_size, resident>;
    Kokkos::TeamPolicy<DefaultExec, Bounds> policy(exec, static_cast<int>(some.size), team_size);
    policy.set_scratch_size(0, Kokkos::PerTeam(ChunkTeams::scratch_bytes));
    const ChunkTeams kernel(chunks_, some.first, x, y);
    // Scratch memory is taken from the cache. A graph reads a few entries of x very often, from all
    // over x, so it gains more from the cache than from more teams.
    if (4 * chunks_.scattered_entries > chunks_.entries) {
      const Kokkos::Experimental::DesiredOccupancy fewer(37);
      Kokkos::parallel_for(label, Kokkos::Experimental::prefer(policy, fewer), kernel);
    } else {
      Kokkos::parallel_for(label, policy, kernel);
    }
  }

  Diagonals diagonals_;
  bool has_pieces_;
  SortedRows sorted_;
  SortedPieces pieces_;
  Chunks chunks_;
  int rows_;
};

/// Whether a GPU's product takes less time than the launch of a team, which is slower than that of
/// a plain loop. A thread a row is then the fastest, and it adds the same terms in the same order.
bool is_tiny(const DeviceMatrix& matrix) {
  const auto is_long = [](Index start, Index end) { return end - start > 16; };
  return matrix.entries() + matrix.own.size < 100'000 &&
         std::adjacent_find(matrix.starts_on_host().begin(), matrix.starts_on_host().end(),
                            is_long) == matrix.starts_on_host().end();
}

}  // namespace

std::unique_ptr<Format> make_tuned(const Source& source) {
  if (ExecTraits<>::is_gpu && is_tiny(source.matrix)) return make_sell(source);
  const DeviceRows rows(source);
  return std::make_unique<Tuned<ExecTraits<>::is_gpu>>(source, rows.view());
}

}  // namespace squall::sparse
