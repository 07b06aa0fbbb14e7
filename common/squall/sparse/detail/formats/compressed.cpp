// Three ways to share compressed sparse rows among threads.

#include <squall/launch/launch.hpp>
#include <squall/sparse/detail/formats/row_set.hpp>

namespace squall::sparse {
namespace {

struct Rows {
  Array<const int*> targets;  // where each row's sum goes in y
  Array<const Index*> starts;
  Array<const int*> columns;
  Array<const double*> values;
  const double* x;
  double* y;

  KOKKOS_FUNCTION Index count() const { return static_cast<Index>(targets.size()); }

  KOKKOS_FUNCTION double sum(Index first, Index end) const {
    double sum = 0;
    for (Index n = first; n < end; ++n) sum = Kokkos::fma(values(n), x[columns(n)], sum);
    return sum;
  }
};

/// reference: a GPU's neighbouring threads read far apart, and one long row holds everybody up.
struct RowAThread : Rows {
  KOKKOS_FUNCTION void operator()(Index row) const {
    y[targets(row)] = sum(starts(row), starts(row + 1));
  }
};

/// vector: the lanes of a thread share a row, so they read neighbouring entries.
struct LanesARow : Rows {
  int rows_a_team;

  KOKKOS_FUNCTION void operator()(const Kokkos::TeamPolicy<>::member_type& team) const {
    const Index first = Index{team.league_rank()} * rows_a_team;
    Kokkos::parallel_for(
        Kokkos::TeamThreadRange(team, first, Kokkos::min(first + rows_a_team, count())),
        [&](Index row) {
          double total = 0;
          Kokkos::parallel_reduce(
              Kokkos::ThreadVectorRange(team, starts(row), starts(row + 1)),
              [&](Index n, double& partial) {
                partial = Kokkos::fma(values(n), x[columns(n)], partial);
              },
              total);
          Kokkos::single(Kokkos::PerThread(team), [&] { y[targets(row)] = total; });
        });
  }
};

/// merge (Merrill and Garland, 2016): the work is a path that takes an entry or ends a row at each
/// step, and every thread gets an equal stretch of it. What a stretch sums of a row that it does
/// not end is carried over, and added by a second kernel in a fixed order.
struct MergePath : Rows {
  static constexpr Index stretch = ExecTraits<>::is_gpu ? 16 : 4096;
  Array<double*> carries;

  /// The rows that have ended after this many steps.
  KOKKOS_FUNCTION Index rows_ended(Index steps) const {
    Index low = 0;
    for (Index high = count(); low < high;) {
      const Index middle = (low + high) / 2;
      if (starts(middle + 1) + middle < steps) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  KOKKOS_FUNCTION void operator()(Index part) const {
    const Index end = Kokkos::min((part + 1) * stretch, count() + starts(count()));
    Index row = rows_ended(part * stretch);
    Index entry = part * stretch - row;
    for (; row < count() && starts(row + 1) + row < end; entry = starts(++row))
      y[targets(row)] = sum(entry, starts(row + 1));
    carries(part) = sum(entry, end - row);
  }
};

struct AddCarries : MergePath {
  KOKKOS_FUNCTION void operator()(Index row) const {
    for (Index part = (starts(row) + row) / stretch; part < (starts(row + 1) + row) / stretch;
         ++part)
      y[targets(row)] += carries(part);
  }
};

/// The storage that the three have in common.
class Compressed : public RowFormat {
public:
  explicit Compressed(const RowSet& set) {
    std::vector<Index> starts{0};
    std::vector<int> columns;
    std::vector<double> values;
    for (const int row : set.rows) {
      const Index first = set.matrix.starts[row];
      const Index end = set.matrix.starts[row + 1];
      for (Index n = first; n < end; ++n) columns.push_back(set.column(n));
      values.insert(values.end(), set.matrix.values.begin() + first,
                    set.matrix.values.begin() + end);
      starts.push_back(std::ssize(values));
    }
    rows_.targets = upload("targets", set.rows);
    rows_.starts = upload("starts", starts);
    rows_.columns = upload("columns", columns);
    rows_.values = upload("values", values);
  }

  std::string description() const override { return "compressed rows"; }

protected:
  Index row_count() const { return rows_.count(); }
  Index entry_count() const { return static_cast<Index>(rows_.values.size()); }
  Rows rows(const double* x, double* y) const {
    return {rows_.targets, rows_.starts, rows_.columns, rows_.values, x, y};
  }

private:
  Rows rows_;
};

class RowAThreadFormat : public Compressed {
public:
  using Compressed::Compressed;

  void multiply(const DefaultExec& exec, const double* x, double* y) const override {
    parallel_for(exec, "squall::sparse::reference", row_count(), RowAThread{rows(x, y)});
  }
};

class LanesARowFormat : public Compressed {
public:
  using Compressed::Compressed;

  void multiply(const DefaultExec& exec, const double* x, double* y) const override {
    if (row_count() == 0) return;
    const int threads = ExecTraits<>::team_size(lanes_);
    const int rows_a_team = ExecTraits<>::is_gpu ? threads : 256;
    const auto teams = static_cast<int>((row_count() + rows_a_team - 1) / rows_a_team);
    Kokkos::parallel_for("squall::sparse::vector",
                         Kokkos::TeamPolicy<>(exec, teams, threads, lanes_),
                         LanesARow{rows(x, y), rows_a_team});
  }

  std::string description() const override {
    return text("compressed rows, ", lanes_, " lanes a row");
  }

private:
  int lanes_ = ExecTraits<>::vector_size(static_cast<double>(entry_count()) /
                                         std::max(1.0, static_cast<double>(row_count())));
};

class MergePathFormat : public Compressed {
public:
  explicit MergePathFormat(const RowSet& set)
      : Compressed(set),
        carries_(uninitialized("squall::sparse::carries"),
                 (row_count() + entry_count() + MergePath::stretch - 1) / MergePath::stretch) {}

  void multiply(const DefaultExec& exec, const double* x, double* y) const override {
    const MergePath path{rows(x, y), carries_};
    parallel_for(exec, "squall::sparse::merge", carries_.size(), path);
    parallel_for(exec, "squall::sparse::merge_carries", row_count(), AddCarries{path});
  }

private:
  Array<double*> carries_;
};

}  // namespace

std::unique_ptr<Format> make_row_a_thread(const Source& source) {
  return std::make_unique<TwoRowSets<RowAThreadFormat>>(source);
}

std::unique_ptr<Format> make_lanes_a_row(const Source& source) {
  return std::make_unique<TwoRowSets<LanesARowFormat>>(source);
}

std::unique_ptr<Format> make_merge_path(const Source& source) {
  return std::make_unique<TwoRowSets<MergePathFormat>>(source);
}

}  // namespace squall::sparse
