#pragma once

// The order of the tuned kernels and of their exchanges. It is the same on a CPU and a GPU, and so
// is every formula, which is why their bits agree. Only the Loops differ.

#include <storm/microphysics/scheme.hpp>
#include <storm/tuned/halo.hpp>
#include <storm/tuned/microphysics.hpp>
#include <storm/tuned/sound.hpp>
#include <storm/tuned/transport.hpp>
#include <storm/tuned/turbulence.hpp>
#include <storm/tuned/wind_frame.hpp>

#include <squall/array/transfer.hpp>

namespace squall::storm::tuned {

template <class Loops, Microphysics Scheme> class TunedStepper final : public Stepper {
  static constexpr int species = Scheme::species_count;
  using Real = Loops::Real;
  using Table = FieldTable<Real, species>;
  using Ghosts = Halo<Real>;

public:
  static double bytes(const Problem& problem, double nx, double ny) {
    const auto nz = static_cast<double>(problem.nz);
    const double rim = problem.spans(along_y) ? 2 * (nx + ny + 2 * ghost_cells) : 2;
    const double in_buffers = 2 * ((rho_qv + species) * ghost_cells + 3 + species) * rim * nz;
    return sizeof(Real) *
               (Table::count(problem) * Block::field_size(problem, nx, ny) + in_buffers) +
           8 * Block::row_length(problem, nx) * ny;
  }

  explicit TunedStepper(const Setup& setup)
      : problem_(setup.problem),
        exec_(setup.instance.as<DefaultExec>()),
        is_moist_(is_moist(setup.background)),
        rho_at_ground_(real(setup.background[0].rho)),
        block_(Block::of(problem_, setup.grid)),
        memory_("squall::storm::fields", Table::count(problem_) * field_size()),
        ground_("squall::storm::rain_on_ground", Index{block_.ny} * block_.sz),
        levels_(to_device("squall::storm::levels", levels_of<Real>(setup.background, block_))),
        loops_(exec_, block_, levels_.data(), species),
        f_(share_out_memory()),
        views_(rho_qv + species, view_in<Real>(block_)),
        of_state_(setup.grid, interior(), Ghosts::of_state(block_, is_moist_ ? species : 0),
                  /*corners=*/true),
        of_pressure_(setup.grid, interior(), Ghosts::nearest(block_, 1)),
        of_pressures_(setup.grid, interior(), Ghosts::nearest(block_, 2)),
        of_ratios_(setup.grid, interior(), Ghosts::nearest(block_, species)) {
    for (int axis = 0; axis < axes; ++axis) views_[rho_w + axis].faces = axis;
    views_.push_back({.first = ground_.data(), .strides = {0, block_.sz, 1}, .faces = on_floor});
    follow_state();
    Kokkos::fence("squall::storm::set_up");
  }

  FieldList state() const override { return list_of(views_); }

  void move(double dt, Frame frame) override {
    const State<Real, species>* latest = &f_.start;
    for (const Stage& stage : stages_of(dt, problem_.sound_steps)) {
      const bool is_viscous = problem_.viscosity > 0;
      is_viscous ? find_slow_terms<true>(*latest) : find_slow_terms<false>(*latest);
      if (problem_.is_turbulent) mix(dt, /*is_first=*/latest == &f_.start);
      frame == Frame::wind ? take_sound_steps_in_wind(stage, latest->air) : take_sound_steps(stage);
      if (is_moist_) is_viscous ? carry_water<true>(stage) : carry_water<false>(stage);
      latest = &f_.next;
    }
    std::swap(f_.start, f_.next);
    follow_state();
  }

  void precipitate(double dt) override {
    static const std::string fall = "squall::storm::fall";
    static const std::string convert = "squall::storm::convert";
    const double dz = problem_.spacing(along_z);
    const int steps = fall_steps(dt, dz);
    phase(exec_, "physics", [&] {
      loops_.downwards(fall, Fall<Real, Scheme>{f_.start, ground_.data(), dz, real(dt / steps / dz),
                                                rho_at_ground_, steps});
      loops_.where_needed(convert, {block_.columns()}, Convert<Real, Scheme>{f_.start, real(dt)});
    });
  }

private:
  static Real real(double value) { return static_cast<Real>(value); }
  Columns interior() const { return Loops::overlaps_halos ? block_.interior() : Columns{}; }
  Index field_size() const {
    return static_cast<Index>(Block::field_size(problem_, block_.nx, block_.ny));
  }

  Table share_out_memory() const {
    Index taken = 0;
    return {[&] { return memory_.data() + taken++ * field_size() + block_.before_first(problem_); },
            problem_};
  }

  void follow_state() {
    int n = 0;
    for (Real* const first : f_.start.all()) views_[n++].first = first;
  }

  template <bool is_viscous>
  Transport<Real, is_viscous> transport_by(const Real* W, const Real* V, const Real* U) const {
    return {
        {W, V, U}, f_.x.density, per_spacings<Real>(problem_), real(problem_.viscosity), block_.sy};
  }

  template <bool is_viscous> void carry_water(const Stage& stage) {
    const Region all{block_.columns()};
    phase(exec_, "water", [&] {
      stage.is_last ? move_water<is_viscous, WaterPass::ratios>(stage, all)
                    : move_water<is_viscous, WaterPass::move>(stage, all);
    });
    if (!stage.is_last) return;
    of_ratios_.fill(
        exec_, {f_.ratios().data(), species}, "water", block_.columns(),
        [&](const Region& region) { move_water<is_viscous, WaterPass::limited>(stage, region); });
  }

  template <bool is_viscous> void find_slow_terms(const State<Real, species>& latest) {
    static const std::string diagnose = "squall::storm::diagnose";
    static const std::string slow_terms = "squall::storm::slow_terms";
    const Diagnose<Real, species, is_viscous> diagnosis{f_.start.air,  latest,      f_.x,     f_.q,
                                                        f_.pressure(), f_.weight(), block_.sy};
    const SlowTerms<Real, is_viscous> slow{
        transport_by<is_viscous>(latest.air.W, latest.air.V, latest.air.U),
        f_.x,
        f_.pressure(),
        f_.weight(),
        {f_.R[along_z], f_.R[along_y], f_.R[along_x], f_.R_Theta}};
    of_state_.fill(
        exec_, latest.all(), "advection",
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
  }

  /// Adds the turbulence to the slow terms. The first stage works it out for all three.
  void mix(double dt, bool is_first) {
    static const std::string eddies = "squall::storm::eddy_viscosity";
    static const std::string in_cloud = "squall::storm::eddy_viscosity_in_cloud";
    static const std::string tendencies = "squall::storm::mix";
    static const std::string add = "squall::storm::add_mixing";
    const Region around{block_.columns(1, 1)};
    const Region faces{block_.columns(0, 1)};
    phase(exec_, "turbulence", [&] {
      if (is_first) {
        const Deformation<Real> deformation{f_.x, per_spacings<Real>(problem_), block_.sy};
        const EddyViscosity<Real> clear{deformation, closure_of<Real>(problem_), f_.start.air.rho,
                                        f_.mixing.K};
        loops_.cells(eddies, around, clear);
        if (is_moist_)
          loops_.where_needed(in_cloud, around, EddyViscosityInCloud<Real, Scheme>{clear, f_.q});
        loops_.where_needed(tendencies, faces,
                            Mix<Real, species>{deformation, f_.mixing, f_.q, f_.start.Q, real(dt)});
      }
      loops_.where_needed(
          add, faces,
          AddMixing<Real>{
              f_.mixing, {f_.R[along_z], f_.R[along_y], f_.R[along_x], f_.R_Theta}, block_.sy});
    });
  }

  void take_sound_steps_in_wind(const Stage& stage, const Dynamics<Real>& latest) {
    static const std::string enter = "squall::storm::enter_wind_frame";
    static const std::string leave = "squall::storm::leave_wind_frame";
    Real* const starred_rho = f_.starred_rho(is_moist_);
    phase(exec_, "advection", [&] {
      loops_.cells(enter, {block_.columns(1, 1)},
                   EnterWindFrame<Real>{latest, f_.R[along_x], f_.R[along_y], starred_rho,
                                        per_spacings<Real>(problem_), block_.sy, block_.sz});
    });
    take_sound_steps(stage);
    of_pressure_.fill(
        exec_, std::array{f_.next.air.rho}, "advection", block_.columns(0, 1),
        [&](const Region& region) {
          loops_.cells(leave, region,
                       LeaveWindFrame<Real>{f_.start.air, f_.next.air, starred_rho, block_.sy});
        });
  }

  Sound<Real> first_sound_step(const Stage& stage) const {
    const double h = stage.sound_step();
    return {.start = f_.start.air,
            .next = f_.next.air,
            .R = {f_.R[along_z], f_.R[along_y], f_.R[along_x]},
            .R_Theta = f_.R_Theta,
            .a = f_.x.a,
            .theta = f_.x.theta,
            .C = f_.x.C,
            .mean = {f_.mean_flux(along_z), f_.mean_flux(along_y), f_.mean_flux(along_x)},
            .S = nullptr,
            .next_S = f_.S[0],
            .sum_of_S = f_.S[0],
            .next_sum_of_S = f_.sum_of_S,
            .sum_of_W = f_.next.air.W,
            .h = real(h),
            .h_per = per_spacings<Real>(problem_, h),
            .per_dz = real(problem_.per_spacing(along_z)),
            .elapsed = real(h),
            .share = real(1.0 / stage.sound_steps),
            .sy = block_.sy,
            .sz = block_.sz};
  }

  void take_sound_steps(const Stage& stage) {
    static const std::string label = "squall::storm::sound";
    static const std::string far_faces = "squall::storm::far_faces";
    using enum SoundStep;
    Sound<Real> sound = first_sound_step(stage);
    phase(exec_, "sound",
          [&] { loops_.template columns<first>(label, {block_.columns()}, sound); });
    for (int step = 2; step <= stage.sound_steps; ++step) {
      Real* const S = f_.S[step % 2];
      sound.S = S;
      sound.next_S = f_.S[1 - step % 2];
      sound.elapsed = real(step * stage.sound_step());
      const bool is_last = step == stage.sound_steps;
      Ghosts& halo = is_last && step > 2 ? of_pressures_ : of_pressure_;
      halo.fill(exec_, std::array{S, f_.sum_of_S}, "sound", block_.columns(),
                [&](const Region& region) {
                  if (!is_last) return loops_.template columns<middle>(label, region, sound);
                  loops_.template columns<last>(label, region, sound);
                  const FarFaces<Real> faces{sound, block_};
                  const bool has_ghosts = region.all.nx == block_.nx;
                  if (is_moist_ && has_ghosts)
                    parallel_for(exec_, far_faces, Bounds<2>(block_.nz, faces.items()), faces);
                });
      // Until now each sum had one term, which stood for it.
      sound.sum_of_S = f_.sum_of_S;
      sound.sum_of_W = f_.mean_flux(along_z);
    }
  }

  template <bool is_viscous, WaterPass pass>
  void move_water(const Stage& stage, const Region& region) {
    constexpr bool finds_ratios = pass == WaterPass::ratios;
    static const std::string label =
        finds_ratios ? "squall::storm::water_ratios" : "squall::storm::water";
    const Water<Real, species, is_viscous, pass> water{
        transport_by<is_viscous>(f_.mean_flux(along_z), f_.mean_flux(along_y),
                                 f_.mean_flux(along_x)),
        f_.q,
        f_.start.Q,
        f_.ratios(),
        finds_ratios ? f_.ratios() : f_.next.Q,
        real(stage.length)};
    loops_.species(label, region, water);
  }

  const Problem& problem_;
  DefaultExec exec_;
  bool is_moist_;
  Real rho_at_ground_;
  Block block_;
  Array<Real*> memory_;
  Array<double*> ground_;
  Array<Level<Real>*> levels_;
  Loops loops_;
  Table f_;
  std::vector<FieldView> views_;
  Ghosts of_state_;
  Ghosts of_pressure_;
  Ghosts of_pressures_;
  Ghosts of_ratios_;
};

}  // namespace squall::storm::tuned
