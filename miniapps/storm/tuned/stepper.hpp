#pragma once

// The order of the tuned kernels and of their exchanges. It is the same on a CPU and a GPU, and so
// is every formula, which is why their bits agree. Only the Loops differ.

#include <storm/tuned/halo.hpp>
#include <storm/tuned/sound.hpp>
#include <storm/tuned/transport.hpp>
#include <storm/tuned/warm_rain.hpp>
#include <storm/tuned/wind_frame.hpp>

#include <squall/array/transfer.hpp>

namespace squall::storm::tuned {

template <class Loops> class TunedStepper final : public Stepper {
public:
  static int field_count(const Problem& problem) { return problem.viscosity > 0 ? 33 : 32; }

  static double bytes(const Problem& problem, double nx, double ny) {
    const auto nz = static_cast<double>(problem.nz);
    const double rim = problem.spans(along_y) ? 2 * (nx + ny + 2 * ghost_cells) : 2;
    const double in_buffers = 2 * (8 * ghost_cells + 6) * rim * nz;
    return 8 * (field_count(problem) * Block::field_size(problem, nx, ny) +
                Block::row_length(nx) * ny + in_buffers);
  }

  explicit TunedStepper(const Setup& setup)
      : problem_(setup.problem),
        exec_(setup.instance.as<DefaultExec>()),
        is_moist_(is_moist(setup.background)),
        block_(Block::of(problem_, setup.grid)),
        field_size_(static_cast<Index>(Block::field_size(problem_, block_.nx, block_.ny))),
        memory_("squall::storm::fields", field_count(problem_) * field_size_),
        ground_("squall::storm::rain_on_ground", Index{block_.ny} * block_.sz),
        levels_(to_device("squall::storm::levels", levels_of(setup.background, block_))),
        loops_(exec_, block_, levels_.data()),
        start_(state_at(0)),
        next_(state_at(8)),
        x_{{field(16), field(17), field(18)},
           field(19),
           {field(20), field(21), field(22)},
           field(23),
           field(24),
           problem_.viscosity > 0 ? field(32) : nullptr},
        R_{field(25), field(26), field(27), field(28)},
        sums_{field(29), field(30), field(31)},
        views_(variables, view_in(block_)),
        of_state_(setup.grid, interior(), Halo::of_state(block_, is_moist_), /*corners=*/true),
        of_pressure_(setup.grid, interior(), Halo::nearest(block_, 1)),
        of_pressures_(setup.grid, interior(), Halo::nearest(block_, 2)),
        of_ratios_(setup.grid, interior(), Halo::nearest(block_, species)) {
    for (int axis = 0; axis < axes; ++axis) views_[rho_w + axis].faces = axis;
    views_[rain_on_ground] = {
        .first = ground_.data(), .strides = {0, block_.sz, 1}, .faces = on_floor};
    follow_state();
    Kokkos::fence("squall::storm::set_up");
  }

  FieldList state() const override { return list_of(views_); }

  void move(double dt, Frame frame) override {
    const State* latest = &start_;
    for (const Stage& stage : stages_of(dt, problem_.sound_steps)) {
      problem_.viscosity > 0 ? take_stage<true>(stage, *latest, frame)
                             : take_stage<false>(stage, *latest, frame);
      latest = &next_;
    }
    std::swap(start_, next_);
    follow_state();
  }

  void precipitate(double dt) override {
    static const std::string fall = "squall::storm::fall";
    static const std::string convert = "squall::storm::convert";
    const double dz = problem_.spacing(along_z);
    const int steps = fall_steps(dt, dz);
    phase(exec_, "physics", [&] {
      parallel_for(exec_, fall, Bounds<2>(block_.ny, block_.nx),
                   Fall{block_, levels_.data(), start_.rho, start_.Q[rain], ground_.data(), dz,
                        dt / steps, steps});
      loops_.where_needed(convert, Convert{start_, dt});
    });
  }

private:
  Columns interior() const { return Loops::overlaps_halos ? block_.interior() : Columns{}; }
  double* field(int n) const { return memory_.data() + n * field_size_ + block_.before_first(); }
  State state_at(int n) const {
    return {field(n),     field(n + 1), field(n + 2),
            field(n + 3), field(n + 4), {field(n + 5), field(n + 6), field(n + 7)}};
  }

  void follow_state() {
    const State& s = start_;
    int n = 0;
    for (double* const first : {s.rho, s.Theta, s.W, s.V, s.U, s.Q[0], s.Q[1], s.Q[2]})
      views_[n++].first = first;
  }

  template <bool is_viscous>
  Transport<is_viscous> transport_by(const double* W, const double* V, const double* U) const {
    return {{W, V, U},
            x_.density,
            {problem_.per_spacing(along_z), problem_.per_spacing(along_y),
             problem_.per_spacing(along_x)},
            problem_.viscosity,
            block_.sy};
  }

  template <bool is_viscous> void take_stage(const Stage& stage, const State& s, Frame frame) {
    static const std::string diagnose = "squall::storm::diagnose";
    static const std::string slow_terms = "squall::storm::slow_terms";
    // The sound steps do not need their sums yet, so those fields are free.
    double* const pressure = sums_[0];
    double* const weight = sums_[1];
    const Diagnose<is_viscous> diagnosis{start_, s, x_, pressure, weight, block_.sy};
    const SlowTerms<is_viscous> slow{transport_by<is_viscous>(s.W, s.V, s.U),
                                     x_,
                                     pressure,
                                     weight,
                                     {R_[0], R_[1], R_[2], R_[3]}};
    of_state_.fill(
        exec_, {s.rho, s.Theta, s.W, s.V, s.U, s.Q[0], s.Q[1], s.Q[2]}, "advection",
        [&](const Columns& interior) {
          loops_.cells(diagnose, {block_.around(interior, 3)}, diagnosis);
          loops_.parts(slow_terms, {interior}, slow);
        },
        [&](const Columns& done) {
          loops_.cells(
              diagnose,
              {block_.around(block_.columns(), 4), done.is_empty() ? done : block_.around(done, 3)},
              diagnosis);
          loops_.parts(slow_terms, {block_.columns(0, 1), done}, slow);
        });
    frame == Frame::wind ? take_sound_steps_in_wind(stage, s) : take_sound_steps(stage);
    if (!is_moist_) return;
    const Region all{block_.columns()};
    phase(exec_, "water", [&] {
      stage.is_last ? move_water<is_viscous, WaterPass::ratios>(stage, all, R_)
                    : move_water<is_viscous, WaterPass::move>(stage, all, next_.Q);
    });
    if (!stage.is_last) return;
    of_ratios_.fill(exec_, {R_[0], R_[1], R_[2]}, "water", block_.columns(),
                    [&](const Region& region) {
                      move_water<is_viscous, WaterPass::limited>(stage, region, next_.Q);
                    });
  }

  void take_sound_steps_in_wind(const Stage& stage, const State& latest) {
    static const std::string enter = "squall::storm::enter_wind_frame";
    static const std::string leave = "squall::storm::leave_wind_frame";
    // Moist air has no use for this field until its water moves, and dry air none for the other.
    double* const starred_rho = is_moist_ ? next_.Q[vapour] : x_.q[vapour];
    phase(exec_, "advection", [&] {
      loops_.cells(enter, {block_.columns(1, 1)},
                   EnterWindFrame{latest,
                                  R_[along_x],
                                  R_[along_y],
                                  starred_rho,
                                  {problem_.per_spacing(along_z), problem_.per_spacing(along_y),
                                   problem_.per_spacing(along_x)},
                                  block_.sy,
                                  block_.sz});
    });
    take_sound_steps(stage);
    of_pressure_.fill(
        exec_, {next_.rho}, "advection", block_.columns(0, 1), [&](const Region& region) {
          loops_.cells(leave, region, LeaveWindFrame{start_, next_, starred_rho, block_.sy});
        });
  }

  /// The mean mass fluxes take the place of the winds.
  void take_sound_steps(const Stage& stage) {
    static const std::string label = "squall::storm::sound";
    static const std::string far_faces = "squall::storm::far_faces";
    const double h = stage.sound_step();
    SoundData data{.start = start_,
                   .next = next_,
                   .R = {R_[0], R_[1], R_[2]},
                   .R_Theta = R_[3],
                   .a = x_.a,
                   .theta = x_.theta,
                   .C = x_.C,
                   .mean = {x_.wind[0], x_.wind[1], x_.wind[2]},
                   .S = nullptr,
                   .next_S = sums_[0],
                   .sum_of_S = sums_[0],
                   .next_sum_of_S = sums_[2],
                   .sum_of_W = next_.W,
                   .h = h,
                   .h_per = {h * problem_.per_spacing(along_z), h * problem_.per_spacing(along_y),
                             h * problem_.per_spacing(along_x)},
                   .per_dz = problem_.per_spacing(along_z),
                   .elapsed = h,
                   .share = 1.0 / stage.sound_steps,
                   .sy = block_.sy,
                   .sz = block_.sz};
    phase(exec_, "sound",
          [&] { loops_.columns(label, {block_.columns()}, Sound<SoundStep::first>{data}); });
    for (int step = 2; step <= stage.sound_steps; ++step) {
      double* const S = sums_[step % 2];
      data.S = S;
      data.next_S = sums_[1 - step % 2];
      data.elapsed = step * h;
      const bool is_last = step == stage.sound_steps;
      Halo& halo = is_last && step > 2 ? of_pressures_ : of_pressure_;
      halo.fill(exec_, {S, sums_[2]}, "sound", block_.columns(), [&](const Region& region) {
        if (!is_last) return loops_.columns(label, region, Sound<SoundStep::middle>{data});
        loops_.columns(label, region, Sound<SoundStep::last>{data});
        const FarFaces faces{data, block_};
        const bool has_ghosts = region.all.nx == block_.nx;
        if (is_moist_ && has_ghosts)
          parallel_for(exec_, far_faces, Bounds<2>(block_.nz, faces.items()), faces);
      });
      // Until now each sum had one term, which stood for it.
      data.sum_of_S = sums_[2];
      data.sum_of_W = x_.wind[along_z];
    }
  }

  /// The ratios take the place of the slow terms.
  template <bool is_viscous, WaterPass pass>
  void move_water(const Stage& stage, const Region& region, double* const* out) {
    static const std::string label =
        pass == WaterPass::ratios ? "squall::storm::water_ratios" : "squall::storm::water";
    const Water<is_viscous, pass> water{
        transport_by<is_viscous>(x_.wind[0], x_.wind[1], x_.wind[2]),
        {x_.q[0], x_.q[1], x_.q[2]},
        {start_.Q[0], start_.Q[1], start_.Q[2]},
        {R_[0], R_[1], R_[2]},
        {out[0], out[1], out[2]},
        stage.length};
    loops_.parts(label, region, water);
  }

  const Problem& problem_;
  DefaultExec exec_;
  bool is_moist_;
  Block block_;
  Index field_size_;
  Array<double*> memory_;
  Array<double*> ground_;
  Array<Level*> levels_;
  Loops loops_;
  State start_;
  State next_;
  Diagnosed x_;
  double* R_[4];     // the slow terms of W, V, U and Theta
  double* sums_[3];  // two that S alternates between, and the sum of its values
  std::vector<FieldView> views_;
  Halo of_state_;
  Halo of_pressure_;
  Halo of_pressures_;
  Halo of_ratios_;
};

/// The values that a step reads and writes for each cell.
inline double values_a_cell_step(const Problem& problem, bool is_moist, Frame frame) {
  const double for_viscosity = problem.viscosity > 0 ? (is_moist ? 10 : 6) : 0;
  double values = (19 + 21 + 21) + 3 * 14 + for_viscosity + (is_moist ? 12 + 12 + 12 + 15 + 6 : 0);
  for (const Stage& stage : stages_of(problem.dt, problem.sound_steps))
    values += 14 + (stage.sound_steps == 2 ? 24 : 19 + 21 * (stage.sound_steps - 3) + 26);
  return values + (frame == Frame::wind ? 3 * (9 + 10) : 0);
}

template <class Loops> Variant variant_with() {
  return {
      .name = "tuned",
      .summary = "fused kernels for vector units and GPUs, with one exchange for each sound step",
      .make = [](const Setup& setup) -> std::unique_ptr<Stepper> {
        return std::make_unique<TunedStepper<Loops>>(setup);
      },
      .bytes = TunedStepper<Loops>::bytes,
      .bytes_a_cell_step =
          [](const Problem& problem, bool is_moist, Frame frame) {
            return 8 * values_a_cell_step(problem, is_moist, frame);
          }};
}

}  // namespace squall::storm::tuned
