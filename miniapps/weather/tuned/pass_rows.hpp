#pragma once

// The x pass for CPUs. A piece of a row is copied into buffers that stay in the cache, and
// each stage is one vector loop over them. Meanwhile the next piece is fetched from memory.

#include <weather/tuned/cell_buffer.hpp>
#include <weather/tuned/pass.hpp>

#include <squall/launch/launch.hpp>

#include <algorithm>

namespace squall::weather {

template <class Real, bool Viscous> class RowPass {
public:
  static constexpr int tile = 512;

  static int edge(int /*reach*/) { return tile / 2; }

  static void launch(const DefaultExec& exec, const Pass<Real, Axis::x>& pass) {
    static const std::string label = "squall::weather::sweep_x";
    parallel_for(exec, label,
                 Bounds<2>(pass.lines, divide_up(pass.span.end - pass.span.begin, tile)),
                 RowPass(pass));
  }

  [[gnu::noinline]] void operator()(Index line, Index piece) const {
    const auto k = static_cast<int>(line);
    const Range own = range_of(static_cast<int>(piece));
    const Range read{own.begin - pass_.reach(), own.end + pass_.reach()};
    const int count = divide_up(read.end - read.begin, lanes) * lanes;
    const int global_k = pass_.k0 + k;
    const Range held{pass_.i0 + read.begin, pass_.i0 + read.end};
    const bool plain = pass_.domain.template is_plain<Axis::x>(held, {global_k, global_k + 1});
    const bool last = own.end == pass_.span.end;
    const Range next = range_of(last ? 0 : static_cast<int>(piece) + 1);
    const int next_k = std::min(k + (last ? 1 : 0), pass_.lines - 1);

    Buffer buffers[3];
    load(buffers, read, k, count);
    // No stage overwrites what it reads, so that it can be done again.
    constexpr int chain[]{0, 1, 2, 1, 0, 2, 0};
    for (int s = 0; s < pass_.stage_count; ++s) {
      const RowStage row{
          buffers[chain[s - s % 3]], buffers[chain[s]], buffers[chain[s + 1]], count, global_k,
          pass_.stages[s % 3]};
      const Ahead ahead =
          s < 2 ? Ahead{&pass_.from.own(2 * s, next.begin, next_k), pass_.from.own.pitch}
                : Ahead{&pass_.to(s % 2 * 2, own.begin, k), pass_.to.pitch};
      if (run_stage(row, ahead, SpeculativePressure<Real>{}).out_of_range())
        run_stage(row, ahead, CarefulPressure{});
      if (!plain) add_forcing(row, held);
    }
    buffers[chain[pass_.stage_count]].copy_to(pass_.to, own.begin, k, own.end - own.begin,
                                              pad + pass_.reach());
  }

private:
  static constexpr int lanes = Simd<Real>::lanes;
  static constexpr int pad = std::max<int>(lanes, 64 / sizeof(Real));
  using Buffer = CellBuffer<Real, divide_up(tile + 2 * longest_reach, pad) * pad + 2 * pad>;

  /// One stage for `count` cells of row k: result = start + h T(q).
  struct RowStage {
    const Buffer& start;
    const Buffer& q;
    Buffer& result;
    int count;
    int k;
    const Stage<Real>& stage;
  };

  /// Two variables of a piece, which a stage asks memory for as it goes.
  struct Ahead {
    const Real* first;
    Index pitch;
  };

  explicit RowPass(const Pass<Real, Axis::x>& pass) : pass_(pass) {}

  Range range_of(int piece) const {
    const int begin = pass_.span.begin + piece * tile;
    return {begin, std::min(begin + tile, pass_.span.end)};
  }

  /// The cells beyond `read` repeat its ends. What becomes of them is never used, but this keeps
  /// them within the range of the pressure's polynomial.
  void load(Buffer (&buffers)[3], Range read, int k, int count) const {
    Buffer& start = buffers[0];
    const int cuts[]{read.begin, std::max(read.begin, 0), std::min(read.end, pass_.from.size),
                     read.end};
    for (int part = 0; part < 3; ++part) {
      if (cuts[part + 1] == cuts[part]) continue;
      start.copy_from(pass_.from.holding(cuts[part]), cuts[part], k, cuts[part + 1] - cuts[part],
                      pad + cuts[part] - read.begin);
    }
    const int end = pad + read.end - read.begin;
    for (Buffer& buffer : buffers) {
      for (int n = pad - stage_reach; n < pad; ++n) buffer.store(n, start.load(pad));
      for (int n = end; n < pad + count + stage_reach; ++n) buffer.store(n, start.load(end - 1));
    }
  }

  /// A cell's second flux is in the next lane, so fluxes pass through memory. The update runs a few
  /// vectors behind them, where they have arrived.
  template <class Pressure>
  [[gnu::noinline]] Pressure run_stage(const RowStage row, const Ahead ahead,
                                       Pressure pressure) const {
    constexpr int lag = 4 * lanes;
    const Stage<Simd<Real>> stage = in_every_lane(row.stage);
    const Face<Simd<Real>> face = in_every_lane(pass_.domain.template face<Axis::x>(row.k));
    Buffer fluxes;
    const auto set_flux = [&](Index n) __attribute__((always_inline)) {
      const Buffer& q = row.q;
      const Stencil<Simd<Real>> near{
          {q.load_lanes(n - 2), q.load_lanes(n - 1), q.load_lanes(n), q.load_lanes(n + 1)}};
      fluxes.store_lanes(face_flux<Axis::x, Viscous>(near, face, stage, pressure), n);
    };
    const auto update = [&](Index n) __attribute__((always_inline)) {
      row.result.store_lanes(updated<Axis::x>(row.start.load_lanes(n), fluxes.load_lanes(n),
                                              fluxes.load_lanes(n + 1), Simd<Real>(0), stage),
                             n);
    };
    const Index end = pad + row.count;
    for (Index n = pad; n < end; n += lanes) {
      prefetch(ahead.first + n - pad);
      prefetch(ahead.first + n - pad + ahead.pitch);
      set_flux(n);
      if (n >= pad + lag) update(n - lag);
    }
    fluxes.store(end, fluxes.load(end - 1));
    for (Index n = std::max<Index>(end - lag, pad); n < end; n += lanes) update(n);
    return pressure;
  }

  /// The first two columns of an open row need fluxes of their own, and so do their copies among
  /// the ghost cells on the right.
  void add_forcing(const RowStage& row, Range held) const {
    const Domain<Real>& domain = pass_.domain;
    row.result.add_sources(domain, held, row.k, row.stage, pad);
    for (const int i : {0, 1, domain.nx, domain.nx + 1}) {
      if (!held.holds(i)) continue;
      const int n = pad + i - held.begin;
      const auto near = [&](int shift) { return row.q.load(n + shift); };
      row.result.store(n, domain.template advance<Axis::x, Viscous>(
                              row.start.load(n), near, domain.wrapped(i), row.k, row.stage));
    }
  }

  Pass<Real, Axis::x> pass_;
};

}  // namespace squall::weather
