#pragma once

// The z pass for CPUs. Each lane of a vector takes a column. A piece of those columns is copied
// into buffers that stay in the cache, and each stage goes up them with the last flux in registers.
// Meanwhile the next piece is fetched from memory.

#include <weather/tuned/cell_buffer.hpp>
#include <weather/tuned/pass.hpp>

#include <squall/comm/decomposition.hpp>
#include <squall/launch/launch.hpp>

namespace squall::weather {

template <class Real, bool Viscous> class ColumnPass {
public:
  static int edge(int /*reach*/) { return 32; }

  static void launch(const DefaultExec& exec, const Pass<Real, Axis::z>& pass) {
    static const std::string label = "squall::weather::sweep_z";
    const int pieces = divide_up(pass.span.end - pass.span.begin, tile);
    parallel_for(exec, label, Bounds<2>(pieces, divide_up(pass.lines, width)),
                 ColumnPass(pass, pieces));
  }

  [[gnu::noinline]] void operator()(Index piece, Index group) const {
    const Interval share = share_of(pass_.span.end - pass_.span.begin, pieces_, piece);
    const Range own{pass_.span.begin + static_cast<int>(share.first),
                    pass_.span.begin + static_cast<int>(share.end())};
    const int first = static_cast<int>(group) * width;
    const int columns = std::min(width, pass_.lines - first);

    Buffer starts[strips];
    const int origin = own.begin - longest_reach;
    const Range read = widened(own, pass_.reach());
    for (int k = read.begin; k < read.end; ++k) {
      const CellArray<Real> from = pass_.from.holding(k);
      for_each_strip(columns, [&](int strip, int count) {
        Row& row = starts[strip][k - origin];
        if (count < lanes) row = {};
        row.copy_from(from, first + strip * lanes, k, count, 0);
      });
    }
    for (int strip = 0; strip * lanes < columns; ++strip)
      run_stages({starts[strip], origin}, own, first, strip);
    const CellArray<Real> to = pass_.to;
    for (int k = own.begin; k < own.end; ++k) {
      for_each_strip(columns, [&](int strip, int count) {
        starts[strip][k - origin].copy_to(to, first + strip * lanes, k, count, 0);
      });
    }
  }

private:
  // A strip is one vector wide. Memory is read and written for a group of strips at a time, since
  // each row of each variable lies on a page of its own.
  static constexpr int tile = 128;  // rows
  static constexpr int lanes = Simd<Real>::lanes;
  static constexpr int line = 64 / sizeof(Real);
  static constexpr int width = 2 * line;
  static constexpr int strips = width / lanes;

  using Row = CellBuffer<Real, lanes>;
  using Buffer = Row[tile + 2 * longest_reach];

  /// A buffer under the block's row numbers.
  struct Rows {
    Row* buffer;
    int origin;

    Row& operator[](int k) const { return buffer[k - origin]; }
  };

  /// One stage: result = start + h T(q).
  struct ColumnStage {
    Rows start;
    Rows q;
    Rows result;

    [[gnu::always_inline]] Stencil<Simd<Real>> stencil(int face) const {
      const Row* const near = &q[face];
      return {{near[-2].load_lanes(), near[-1].load_lanes(), near[0].load_lanes(),
               near[1].load_lanes()}};
    }

    [[gnu::always_inline]] void update(int k, const Cell<Simd<Real>>& below,
                                       const Cell<Simd<Real>>& above,
                                       const Stage<Simd<Real>>& stage) const {
      result[k].store_lanes(
          updated<Axis::z>(start[k].load_lanes(), below, above, q[k].load_lanes()[rho], stage));
    }
  };

  /// Rows of one variable of a group, which a stage asks memory for as it goes up.
  struct Ahead {
    const Real* first = nullptr;
    Index stride = 0;
    int count = 0;
  };

  ColumnPass(const Pass<Real, Axis::z>& pass, int pieces) : pass_(pass), pieces_(pieces) {}

  /// Calls `visit(strip, its columns)`. For a whole group, both are constants to the compiler.
  template <class Visit>
  [[gnu::always_inline]] static void for_each_strip(int columns, const Visit& visit) {
    if (columns == width) {
      SQUALL_UNROLL
      for (int strip = 0; strip < strips; ++strip) visit(strip, lanes);
      return;
    }
    for (int strip = 0; strip * lanes < columns; ++strip)
      visit(strip, std::min(lanes, columns - strip * lanes));
  }

  /// `rows` and `reach` more on each side, as far as the walls.
  Range widened(Range rows, int reach) const {
    return {std::max(rows.begin - reach, -pass_.k0),
            std::min(rows.end + reach, pass_.domain.nz - pass_.k0)};
  }

  /// Leaves the result where `start` was.
  void run_stages(Rows start, Range own, int first, int strip) const {
    const int i = pass_.i0 + first + strip * lanes;
    const Range columns{i, std::min(i + lanes, pass_.i0 + pass_.lines)};
    Buffer spare[2];
    const Rows a{spare[0], start.origin};
    const Rows b{spare[1], start.origin};
    // No stage overwrites what it reads, so that it can be done again.
    const Rows chain[]{start, a, b, a, start, b, start};
    for (int s = 0; s < pass_.stage_count; ++s) {
      const Stage<Real>& stage = pass_.stages[s % 3];
      const Range rows = widened(own, stage_reach * (pass_.stage_count - 1 - s));
      const ColumnStage column{chain[s - s % 3], chain[s], chain[s + 1]};
      set_ghosts(column.q, rows);
      const int top = rows.end - (pass_.domain.walls.is_wall(pass_.k0 + rows.end) ? 1 : 0);
      const bool in_range =
          run_speculatively(column, {rows.begin, top}, stage, ahead(own, first, strip, s));
      run_carefully(column, {in_range ? top : rows.begin, rows.end}, stage);
      if (!pass_.domain.has_sources(columns, {pass_.k0 + rows.begin, pass_.k0 + rows.end}))
        continue;
      for (int k = rows.begin; k < rows.end; ++k)
        column.result[k].add_sources(pass_.domain, columns, pass_.k0 + k, stage, 0);
    }
    if (pass_.stage_count == 3) std::copy(&a[own.begin], &a[own.end], &start[own.begin]);
  }

  /// The strips share out this group's results and the next group's cells, a variable a stage.
  Ahead ahead(Range own, int first, int strip, int s) const {
    constexpr int parts = strips / 2;
    const bool results = strip < parts;
    if (s >= variables || (!results && first + width >= pass_.lines)) return {pass_.to.data, 0, 0};
    const CellArray<Real>& field = results ? pass_.to : pass_.from.own;
    const int reach = results ? 0 : pass_.reach();
    const Range rows{std::max(own.begin - reach, 0), std::min(own.end + reach, pass_.from.size)};
    const Interval part = share_of(rows.end - rows.begin, parts, strip % parts);
    return {&field(s, results ? first : first + width, rows.begin) + part.first * field.row,
            field.row, static_cast<int>(part.size)};
  }

  /// Sets the ghost cells that the faces of `rows` need beyond a wall.
  void set_ghosts(Rows q, Range rows) const {
    for (const int face : {rows.begin, rows.end}) {
      if (!pass_.domain.walls.is_near(pass_.k0 + face)) continue;
      const Range inside = widened({face, face}, stage_reach);
      const int lowest = face - stage_reach;
      for (int lane = 0; lane < lanes; ++lane) {
        Cell<Real> cells[2 * stage_reach]{};
        for (int k = inside.begin; k < inside.end; ++k) cells[k - lowest] = q[k].load(lane);
        pass_.domain.walls.template set_ghosts<stage_reach>(cells, pass_.k0 + lowest);
        for (int n = 0; n < 2 * stage_reach; ++n) q[lowest + n].store(lane, cells[n]);
      }
    }
  }

  /// The flux through any face, at any pressure.
  [[gnu::noinline]] Cell<Simd<Real>> any_flux(const ColumnStage& column, int face,
                                              const Stage<Real>& stage) const {
    const int k = pass_.k0 + face;
    return face_flux<Axis::z, Viscous>(
        column.stencil(face), in_every_lane(pass_.domain.template face<Axis::z>(k)),
        in_every_lane(stage), CarefulPressure{}, pass_.domain.walls.is_wall(k));
  }

  void run_carefully(const ColumnStage& column, Range rows, const Stage<Real>& stage) const {
    if (rows.begin == rows.end) return;
    Cell<Simd<Real>> below = any_flux(column, rows.begin, stage);
    for (int k = rows.begin; k < rows.end; ++k) {
      const Cell<Simd<Real>> above = any_flux(column, k + 1, stage);
      column.update(k, below, above, in_every_lane(stage));
      below = above;
    }
  }

  /// For rows below the lid's. Returns false if a pressure was out of the polynomial's range.
  [[gnu::noinline]] bool run_speculatively(const ColumnStage column, Range rows,
                                           const Stage<Real>& constants, Ahead next) const {
    const Domain<Real> domain = pass_.domain;
    const Stage<Simd<Real>> stage = in_every_lane(constants);
    const int k0 = pass_.k0;
    SpeculativePressure<Real> pressure;
    Cell<Simd<Real>> below = any_flux(column, rows.begin, constants);
    for (int k = rows.begin; k < rows.end; ++k) {
      for (int n = 0; n < width; n += line) prefetch(next.first + n);
      next.first += --next.count > 0 ? next.stride : 0;
      const Cell<Simd<Real>> above = face_flux<Axis::z, Viscous>(
          column.stencil(k + 1), in_every_lane(domain.template face<Axis::z>(k0 + k + 1)), stage,
          pressure);
      column.update(k, below, above, stage);
      below = above;
    }
    return !pressure.out_of_range();
  }

  Pass<Real, Axis::z> pass_;
  int pieces_;
};

}  // namespace squall::weather
