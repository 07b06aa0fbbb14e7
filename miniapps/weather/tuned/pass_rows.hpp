#pragma once

// The x pass for CPUs. A piece of a row is copied into buffers that fit the first-level cache, and
// each stage is two vector loops over them. Meanwhile the next piece is fetched from memory.

#include <weather/tuned/cell_buffer.hpp>
#include <weather/tuned/pass.hpp>

#include <squall/launch/launch.hpp>

#include <algorithm>

namespace squall::weather {

template <class Real, bool Viscous> class RowPass {
public:
  static constexpr int tile = 256;

  static int edge(int /*reach*/) { return tile; }

  static void launch(const DefaultExec& exec, const Pass<Real, Axis::x>& pass) {
    static const std::string label = "squall::weather::sweep_x";
    parallel_for(exec, label,
                 Bounds<2>(pass.lines, divide_up(pass.span.end - pass.span.begin, tile)),
                 RowPass(pass));
  }

  [[gnu::noinline]] void operator()(Index row, Index piece) const {
    const auto k = static_cast<int>(row);
    const Range own = range_of(static_cast<int>(piece));
    const Range read{own.begin - pass_.reach(), own.end + pass_.reach()};
    const int count = divide_up(read.end - read.begin, vector_cells<Real>) * vector_cells<Real>;
    const int global_k = pass_.k0 + k;
    const int first_i = pass_.i0 + read.begin;
    const bool plain = pass_.domain.template is_plain<Axis::x>({first_i, pass_.i0 + read.end},
                                                               {global_k, global_k + 1});
    const bool last = own.end == pass_.span.end;
    const Range next = range_of(last ? 0 : static_cast<int>(piece) + 1);
    const int next_k = std::min(k + (last ? 1 : 0), pass_.lines - 1);

    Buffer start;
    Buffer partial;
    Buffer flux;
    load(start, partial, read, k, count);
    for (int s = 0; s < pass_.stage_count; ++s) {
      prefetch_cells(pass_.from.own, next.begin, next_k, next.end - next.begin, s,
                     pass_.stage_count);
      prefetch_cells(pass_.to, own.begin, k, own.end - own.begin, s, pass_.stage_count);
      const Stage<Real>& stage = pass_.stages[s % 3];
      const Buffer& q = s % 3 == 0 ? start : partial;
      Buffer& result = s % 3 == 2 ? start : partial;
      const Face<Real> face = pass_.domain.template face<Axis::x>(global_k);
      if (fluxes(q, flux, count, face, stage, SpeculativePressure<Real>{}).out_of_range()) {
        fluxes(q, flux, count, face, stage, PortablePressure{});
      }
      flux.store(pad + count, flux.load(pad + count - 1));
      if (plain) {
        update(start, flux, result, count, stage);
      } else {
        update_forced(start, q, flux, result, count, stage, first_i, global_k);
      }
    }
    start.copy_to(pass_.to, own.begin, k, own.end - own.begin, pad + pass_.reach());
  }

private:
  static constexpr int pad = vector_cells<Real>;
  using Buffer = CellBuffer<Real, divide_up(tile + 2 * longest_reach, pad) * pad + 2 * pad>;

  explicit RowPass(const Pass<Real, Axis::x>& pass) : pass_(pass) {}

  Range range_of(int piece) const {
    const int begin = pass_.span.begin + piece * tile;
    return {begin, std::min(begin + tile, pass_.span.end)};
  }

  /// The cells beyond `read` repeat its ends. What becomes of them is never used, but this keeps
  /// them within the range of the pressure's polynomial.
  void load(Buffer& start, Buffer& partial, Range read, int k, int count) const {
    const int cuts[]{read.begin, std::max(read.begin, 0), std::min(read.end, pass_.from.size),
                     read.end};
    for (int part = 0; part < 3; ++part) {
      start.copy_from(pass_.from.holding(cuts[part]), cuts[part], k, cuts[part + 1] - cuts[part],
                      pad + cuts[part] - read.begin);
    }
    const int end = pad + read.end - read.begin;
    for (Buffer* const buffer : {&start, &partial}) {
      for (int n = pad - stage_reach; n < pad; ++n) buffer->store(n, start.load(pad));
      for (int n = end; n < pad + count + stage_reach; ++n) buffer->store(n, start.load(end - 1));
    }
  }

  template <class Pressure>
  [[gnu::noinline]] static Pressure fluxes(const Buffer& __restrict q, Buffer& __restrict flux,
                                           int count, const Face<Real> face,
                                           const Stage<Real> stage, Pressure pressure) {
    for (int n = pad; n < pad + count; ++n) {
      flux.store(n, face_flux<Axis::x, Viscous>(
                        Stencil<Real>{q.load(n - 2), q.load(n - 1), q.load(n), q.load(n + 1)}, face,
                        stage, pressure));
    }
    return pressure;
  }

  /// `result` may be `start`.
  static void update(const Buffer& start, const Buffer& __restrict flux, Buffer& result, int count,
                     const Stage<Real> stage) {
    SQUALL_INDEPENDENT
    for (int n = pad; n < pad + count; ++n) {
      result.store(n,
                   updated<Axis::x>(start.load(n), flux.load(n), flux.load(n + 1), Real{}, stage));
    }
  }

  /// The first two columns of an open row need fluxes of their own, and so do their copies among
  /// the ghost cells on the right. They go first, since `result` may be `start` or `q`.
  void update_forced(const Buffer& start, const Buffer& q, const Buffer& flux, Buffer& result,
                     int count, const Stage<Real>& stage, int first_i, int k) const {
    const Domain<Real>& domain = pass_.domain;
    const Range held{first_i, first_i + count};
    const int columns[]{0, 1, domain.nx, domain.nx + 1};
    Cell<Real> special[4]{};
    for (int c = 0; c < 4; ++c) {
      if (!held.holds(columns[c])) continue;
      const int n = pad + columns[c] - first_i;
      special[c] = domain.template advance<Axis::x, Viscous>(
          start.load(n), [&](int shift) { return q.load(n + shift); }, c % 2, k, stage);
    }
    update(start, flux, result, count, stage);
    result.add_sources(domain, held, k, stage, pad);
    for (int c = 0; c < 4; ++c) {
      if (held.holds(columns[c])) result.store(pad + columns[c] - first_i, special[c]);
    }
  }

  Pass<Real, Axis::x> pass_;
};

}  // namespace squall::weather
