// Three ways to share compressed sparse rows among threads.

#include <spmv/kernels/format.hpp>

#include <squall/launch/launch.hpp>

namespace squall::spmv {
namespace {

struct Rows {
  Array<const int*> targets;  // where each row's sum goes in y
  Array<const Index*> starts;
  Array<const int*> columns;
  Array<const double*> values;
  Array<const double*> x;
  Array<double*> y;

  KOKKOS_FUNCTION Index count() const { return static_cast<Index>(targets.size()); }

  KOKKOS_FUNCTION double sum(Index first, Index end) const {
    double sum = 0;
    for (Index n = first; n < end; ++n) sum = Kokkos::fma(values(n), x(columns(n)), sum);
    return sum;
  }
};

/// reference: a GPU's neighbouring threads read far apart, and one long row holds everybody up.
struct RowAThread : Rows {
  KOKKOS_FUNCTION void operator()(Index row) const {
    y(targets(row)) = sum(starts(row), starts(row + 1));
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
                partial = Kokkos::fma(values(n), x(columns(n)), partial);
              },
              total);
          Kokkos::single(Kokkos::PerThread(team), [&] { y(targets(row)) = total; });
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
      y(targets(row)) = sum(entry, starts(row + 1));
    carries(part) = sum(entry, end - row);
  }
};

struct AddCarries : MergePath {
  KOKKOS_FUNCTION void operator()(Index row) const {
    for (Index part = (starts(row) + row) / stretch; part < (starts(row + 1) + row) / stretch;
         ++part)
      y(targets(row)) += carries(part);
  }
};

class Compressed : public Format {
public:
  Compressed(const Matrix& matrix, const Ghosts& ghosts, const std::vector<int>& rows,
             std::string kernels)
      : kernels_(std::move(kernels)) {
    std::vector<Index> starts{0};
    std::vector<int> columns;
    std::vector<double> values;
    for (const int row : rows) {
      columns.insert(columns.end(), ghosts.columns.begin() + matrix.starts[row],
                     ghosts.columns.begin() + matrix.starts[row + 1]);
      values.insert(values.end(), matrix.values.begin() + matrix.starts[row],
                    matrix.values.begin() + matrix.starts[row + 1]);
      starts.push_back(std::ssize(values));
    }
    rows_ = {upload("targets", rows),
             upload("starts", starts),
             upload("columns", columns),
             upload("values", values),
             {},
             {}};
    lanes_ = ExecTraits<>::vector_size(static_cast<double>(values.size()) /
                                       std::max(1.0, static_cast<double>(rows.size())));
    const Index parts =
        (std::ssize(rows) + std::ssize(values) + MergePath::stretch - 1) / MergePath::stretch;
    if (kernels_ == "merge")
      carries_ = Array<double*>(uninitialized("squall::spmv::carries"), parts);
  }

  void multiply(const Array<const double*>& x, const Array<double*>& y) const override {
    Rows rows = rows_;
    rows.x = x;
    rows.y = y;
    if (kernels_ == "reference") {
      parallel_for("squall::spmv::reference", rows.count(), RowAThread{rows});
    } else if (kernels_ == "merge") {
      parallel_for("squall::spmv::merge", carries_.size(), MergePath{rows, carries_});
      parallel_for("squall::spmv::merge_carries", rows.count(), AddCarries{{rows, carries_}});
    } else if (rows.count() > 0) {
      const int threads = ExecTraits<>::team_size(lanes_);
      const int rows_a_team = ExecTraits<>::is_gpu ? threads : 256;
      const Kokkos::TeamPolicy<> league(
          static_cast<int>((rows.count() + rows_a_team - 1) / rows_a_team), threads, lanes_);
      Kokkos::parallel_for("squall::spmv::vector", league, LanesARow{rows, rows_a_team});
    }
  }

  std::string description() const override {
    return kernels_ == "vector" ? text("compressed rows, ", lanes_, " lanes a row")
                                : "compressed rows";
  }

private:
  std::string kernels_;
  Rows rows_;
  int lanes_;
  Array<double*> carries_;
};

}  // namespace

std::unique_ptr<Format> make_compressed(const Matrix& matrix, const Ghosts& ghosts,
                                        const std::vector<int>& rows, const std::string& kernels) {
  require(kernels == "reference" || kernels == "vector" || kernels == "merge",
          "there are no kernels called \"", kernels, "\"");
  return std::make_unique<Compressed>(matrix, ghosts, rows, kernels);
}

}  // namespace squall::spmv
