#pragma once

// The z pass for CPUs. It walks up a narrow strip with all stages in a pipeline, each two rows
// behind the one before, so every row is computed once and only the last few rows are kept.

#include <weather/tuned/cell_buffer.hpp>
#include <weather/tuned/pass.hpp>

#include <squall/comm/decomposition.hpp>
#include <squall/launch/launch.hpp>

#include <numeric>

namespace squall::weather {

template <class Real, bool Viscous> class ColumnPass {
public:
  static constexpr int width = 512 / sizeof(Real);

  static int edge(int /*reach*/) { return 32; }

  static void launch(const DefaultExec& exec, const Pass<Real, Axis::z>& pass) {
    static const std::string label = "squall::weather::sweep_z";
    // A cut across the strips repeats some rows, so there are only as many as the threads need.
    const int strips = divide_up(pass.lines, width);
    const int threads = exec.concurrency();
    const int rows = pass.span.end - pass.span.begin;
    const int wanted = strips >= 8 * threads ? 1 : threads / std::gcd(strips, threads);
    const int segments = std::clamp(rows / (4 * pass.reach()), 1, wanted);
    parallel_for(exec, label, Bounds<2>(segments, strips), ColumnPass(pass, segments));
  }

  [[gnu::noinline]] void operator()(Index segment, Index strip) const {
    const Interval share = share_of(pass_.span.end - pass_.span.begin, segments_, segment);
    const Range own{pass_.span.begin + static_cast<int>(share.first),
                    pass_.span.begin + static_cast<int>(share.end())};
    const int i = static_cast<int>(strip) * width;
    const int columns = std::min(width, pass_.lines - i);
    const int stages = pass_.stage_count;

    Pipeline pipe{};
    for (int k = own.begin - pass_.reach(); k < own.end + pass_.reach(); ++k) {
      pipe.row(0, k).copy_from(pass_.from.holding(k), i, k, columns, 0);
      const int done = k - pass_.reach();
      for (int s = 0; s < stages; ++s) {
        prefetch_cells(pass_.from.own, i, std::clamp(k + ahead, 0, pass_.from.size - 1), columns, s,
                       stages);
        prefetch_cells(pass_.to, i, std::clamp(done + ahead, own.begin, own.end - 1), columns, s,
                       stages);
        // Stage s has rows up to k - 2s. It starts once it has four that later stages need.
        const int newest = k - stage_reach * s;
        if (newest - 3 >= own.begin - stage_reach * (stages - s))
          advance_row(pipe, s, newest - 1, i, columns);
      }
      if (done >= own.begin) pipe.output(stages - 1, done).copy_to(pass_.to, i, done, columns, 0);
    }
  }

private:
  static constexpr int ahead = 2;  // rows
  using Row = CellBuffer<Real, width>;

  struct Pipeline {
    Row starts[2][8];    // A sweep's third stage still needs the row from six rows ago.
    Row partials[4][4];  // The input of each second and third stage.
    Row result;
    Row fluxes[6][2];

    /// Row k of the input of stage s.
    Row& row(int s, int k) {
      return s % 3 == 0 ? starts[s / 3][k & 7] : partials[s - s / 3 - 1][k & 3];
    }

    Row& output(int s, int k) { return s == 5 ? result : row(s + 1, k); }
  };

  ColumnPass(const Pass<Real, Axis::z>& pass, int segments) : pass_(pass), segments_(segments) {}

  /// Computes stage s's flux through `face`, and with it the row below that face.
  void advance_row(Pipeline& pipe, int s, int face, int i, int columns) const {
    const Domain<Real>& domain = pass_.domain;
    const int k = pass_.k0 + face;
    if (k < 0 || k > domain.nz) return;
    const Stage<Real>& stage = pass_.stages[s % 3];
    const Row* const q[]{&pipe.row(s, face - 2), &pipe.row(s, face - 1), &pipe.row(s, face),
                         &pipe.row(s, face + 1)};
    const Row& start = pipe.row(s - s % 3, face - 1);
    const Row& below = pipe.fluxes[s][(face - 1) & 1];
    Row& above = pipe.fluxes[s][face & 1];
    Row& result = pipe.output(s, face - 1);

    const int count = divide_up(columns, vector_cells<Real>) * vector_cells<Real>;
    if (domain.walls.is_near(k) ||
        !vector_row(*q[0], *q[1], *q[2], *q[3], start, below, above, result, count,
                    domain.template face<Axis::z>(k), stage)) {
      for (int n = 0; n < columns; ++n) {
        const Stencil<Real> near{q[0]->load(n), q[1]->load(n), q[2]->load(n), q[3]->load(n)};
        above.store(n, domain.template flux<Axis::z, Viscous>(near, 0, k, stage));
        result.store(
            n, updated<Axis::z>(start.load(n), below.load(n), above.load(n), near.b[rho], stage));
      }
    }
    result.add_sources(domain, {pass_.i0 + i, pass_.i0 + i + columns}, k - 1, stage, 0);
  }

  /// Returns false if some pressure was outside the polynomial's range.
  [[gnu::noinline]] static bool vector_row(const Row& __restrict a, const Row& __restrict b,
                                           const Row& __restrict c, const Row& __restrict d,
                                           const Row& __restrict start, const Row& __restrict below,
                                           Row& __restrict above, Row& __restrict result, int count,
                                           const Face<Real> face, const Stage<Real> stage) {
    SpeculativePressure<Real> pressure;
    for (int n = 0; n < count; ++n) {
      const Cell<Real> flux = face_flux<Axis::z, Viscous>(
          Stencil<Real>{a.load(n), b.load(n), c.load(n), d.load(n)}, face, stage, pressure);
      above.store(n, flux);
      result.store(n,
                   updated<Axis::z>(start.load(n), below.load(n), flux, b.values[rho][n], stage));
    }
    return !pressure.out_of_range();
  }

  Pass<Real, Axis::z> pass_;
  int segments_;
};

}  // namespace squall::weather
