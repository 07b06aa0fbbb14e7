// The variant `reference`: one launch for each term, and an exchange wherever one is needed.

#include <storm/microphysics/schemes.hpp>
#include <storm/reference/sound.hpp>
#include <storm/reference/turbulence.hpp>
#include <storm/reference/warm_rain.hpp>
#include <storm/solver/phase.hpp>

#include <squall/grid/ghost_exchange.hpp>

namespace squall::storm {
namespace reference {

template <class Real> class PlainStepper final : public Stepper {
  using Values = reference::Values<Real>;
  using WaterValues = reference::WaterValues<Real>;
  using State = reference::State<Real>;
  using Diagnosed = reference::Diagnosed<Real>;
  using Domain = reference::Domain<Real>;
  using Sound = reference::Sound<Real>;

public:
  explicit PlainStepper(const Setup& setup)
      : grid_(setup.grid),
        exec_(setup.instance.as<DefaultExec>()),
        microphysics_(setup.problem.microphysics),
        sound_steps_(setup.problem.sound_steps),
        domain_{{spacing(along_z), spacing(along_y), spacing(along_x)},
                setup.problem.nz,
                static_cast<int>(species_of(setup.problem).size()),
                real(setup.problem.viscosity),
                setup.layers_on_device},
        start_(make_state()),
        ground_(grid_, label_of("rain_on_ground"), on_floor),
        ratios_(field("ratios")),
        sound_{.d = domain_,
               .x = {field("density"),
                     {field("w", along_z), field("v", along_y), field("u", along_x)},
                     field("theta"),
                     water_fields("q"),
                     field("a"),
                     field("b"),
                     field("P"),
                     field("C")},
               .R = {{field("R_W", along_z), field("R_V", along_y), field("R_U", along_x)},
                     field("R_Theta")},
               .s = make_state(),
               .p_d = field("p_d"),
               .F = {field("F_W", along_z), field("F_V", along_y), field("F_U", along_x)},
               .known_rho = field("known_rho"),
               .known_Theta = field("known_Theta"),
               .ratio = field("ratio", along_z),
               .new_W = field("new_W", along_z),
               .h = 0,
               .share = 0},
        of_cells_(
            grid_,
            with_water({&x().density, &x().theta, &x().a, s().V, s().V + 1, s().V + 2}, x().q),
            {.corners = true}),
        of_winds_(grid_, {x().wind, x().wind + 1, x().wind + 2},
                  {.corners = setup.problem.is_turbulent}),
        of_pressure_(grid_, {&sound_.p_d}, nearest),
        of_momenta_(grid_, {&s().V[along_y], &s().V[along_x]}, nearest),
        of_fluxes_(grid_, {&sound_.F[along_y], &sound_.F[along_x]}, nearest),
        of_density_(grid_, {&s().rho}, nearest),
        of_ratios_(grid_, {&ratios_}, nearest) {
    if (!setup.problem.is_turbulent) return;
    turbulence_ = {domain_, x(), closure_of<Real>(setup.problem), field("K")};
    mixing_ = {{field("M_W", along_z), field("M_V", along_y), field("M_U", along_x)},
               field("M_Theta")};
    of_eddies_.emplace(grid_, FieldList{&turbulence_.K},
                       GhostChoice{.corners = true, .depths = {0, 1, 1}});
  }

  FieldList state() const override {
    FieldList all = with_water({&s().rho, &s().Theta, s().V, s().V + 1, s().V + 2}, s().Q);
    all.push_back(&ground_);
    return all;
  }

  void move(double dt, Frame frame) override {
    remember_start();
    bool is_first = true;
    for (const Stage& stage : stages_of(dt, sound_steps_)) {
      diagnose();
      find_slow_terms();
      if (of_eddies_ && std::exchange(is_first, false)) mix(*of_eddies_, real(dt));
      if (of_eddies_) add_mixing();
      if (frame == Frame::wind) enter_wind_frame();
      return_to_start();
      for (int n = 0; n < stage.sound_steps; ++n) take_sound_step(stage);
      if (frame == Frame::wind) leave_wind_frame();
      exchange(of_fluxes_);
      for (int kind = 0; kind < domain_.species; ++kind) move_water(kind, stage);
    }
  }

  void precipitate(double dt) override {
    Schemes::with(microphysics_, [&](auto scheme) { precipitate_by<Plain<decltype(scheme)>>(dt); });
  }

  // nvcc takes a kernel's lambda only in a public function.

  template <class Scheme> void precipitate_by(double dt) const {
    const Domain d = domain_;
    const State now = s();
    const Field<3> ground = ground_;
    const double dz = grid_.spacing(along_z);
    const int parts = fall_steps(dt, dz);
    const Real h = real(dt / parts);
    const Real whole = real(dt);
    each_column(
        "physics", "fall", KOKKOS_LAMBDA(Index j, Index i) {
          for (int part = 0; part < parts; ++part)
            ground(0, j, i) += fall<Scheme>(d, now, j, i, h) * dz;
        });
    each_cell("physics", "convert", KOKKOS_LAMBDA(Point p) { convert<Scheme>(d, now, p, whole); });
  }

  void remember_start() const {
    const int species = domain_.species;
    const State now = s();
    const State start = start_;
    each_cell(
        "advection", "remember", KOKKOS_LAMBDA(Point p) {
          start.rho(p) = now.rho(p);
          start.Theta(p) = now.Theta(p);
          for (int axis = 0; axis < axes; ++axis) start.V[axis](p) = now.V[axis](p);
          for (int kind = 0; kind < species; ++kind) start.Q[kind](p) = now.Q[kind](p);
        });
  }

  void diagnose() {
    const Domain d = domain_;
    const State now = s();
    const Diagnosed out = x();
    each_cell("advection", "diagnose", KOKKOS_LAMBDA(Point p) { diagnose_cell(d, now, out, p); });
    exchange(of_cells_);
    each_cell(
        "advection", "winds", KOKKOS_LAMBDA(Point p) {
          for (int axis = 0; axis < axes; ++axis) out.wind[axis](p) = wind_at(d, now, out, axis, p);
        });
    exchange(of_winds_);
  }

  void find_slow_terms() const {
    const Sound all = sound_;
    each_cell(
        "advection", "slow_terms", KOKKOS_LAMBDA(Point p) {
          all.R.Theta(p) = slow_term_of_heat(all.d, all.s, all.x, p);
          for (int axis = 0; axis < axes; ++axis)
            all.R.V[axis](p) = slow_term_of_momentum(all.d, all.s, all.x, axis, p);
        });
  }

  template <class Scheme> void find_eddies() const {
    const Turbulence<Real> t = turbulence_;
    const State now = s();
    each_cell(
        "turbulence", "eddy_viscosity",
        KOKKOS_LAMBDA(Point p) { t.K(p) = t.x.density(p) * t.template Km<Scheme>(now, p); });
  }

  /// The water mixes at once, for the whole step, so that the limiter knows what a cell has left.
  void mix(GhostExchange& of_eddies, Real dt) {
    Schemes::with(microphysics_, [&](auto scheme) { find_eddies<decltype(scheme)>(); });
    exchange(of_eddies);
    const Turbulence<Real> t = turbulence_;
    const Tendencies<Real> M = mixing_;
    const State start = start_;
    each_cell(
        "turbulence", "mix", KOKKOS_LAMBDA(Point p) {
          for (int axis = 0; axis < axes; ++axis) M.V[axis](p) = t.of_momentum(axis, p);
          M.Theta(p) = t.of_scalar(t.x.theta, p);
          for (int kind = 0; kind < t.d.species; ++kind)
            start.Q[kind](p) += dt * t.of_scalar(t.x.q[kind], p);
        });
  }

  void add_mixing() const {
    const Tendencies<Real> R = sound_.R;
    const Tendencies<Real> M = mixing_;
    each_cell(
        "turbulence", "add_mixing", KOKKOS_LAMBDA(Point p) {
          for (int axis = 0; axis < axes; ++axis) R.V[axis](p) += M.V[axis](p);
          R.Theta(p) += M.Theta(p);
        });
  }

  void enter_wind_frame() const {
    const Sound all = sound_;
    each_cell(
        "advection", "enter_wind_frame", KOKKOS_LAMBDA(Point p) {
          for (int axis = along_y; axis <= along_x; ++axis)
            all.R.V[axis](p) += momentum_of_outflow(all.d, all.s, axis, p);
        });
  }

  void leave_wind_frame() {
    const Sound all = sound_;
    const State start = start_;
    exchange(of_density_);
    each_cell(
        "advection", "leave_wind_frame", KOKKOS_LAMBDA(Point p) {
          for (int axis = along_y; axis <= along_x; ++axis) {
            const Real gained = momentum_of_gain(all.d, all.s, all.x, axis, p);
            all.s.V[axis](p) += gained;
            start.V[axis](p) += gained;
          }
        });
  }

  /// Each stage starts again from the state at the beginning of the step.
  void return_to_start() const {
    const Sound all = sound_;
    const State start = start_;
    each_cell(
        "sound", "return", KOKKOS_LAMBDA(Point p) {
          all.s.rho(p) = start.rho(p);
          all.s.Theta(p) = start.Theta(p);
          all.p_d(p) = all.pressure(p, start.Theta(p));
          for (int axis = 0; axis < axes; ++axis) {
            all.s.V[axis](p) = start.V[axis](p);
            all.F[axis](p) = 0;
          }
        });
  }

  void take_sound_step(const Stage& stage) {
    sound_.h = real(stage.sound_step());
    sound_.share = real(1.0 / stage.sound_steps);
    const Sound sound = sound_;
    exchange(of_pressure_);
    each_cell(
        "sound", "push", KOKKOS_LAMBDA(Point p) {
          sound.push(along_x, p);
          sound.push(along_y, p);
        });
    exchange(of_momenta_);
    each_cell("sound", "compress", KOKKOS_LAMBDA(Point p) { sound.compress(p); });
    each_column("sound", "solve", KOKKOS_LAMBDA(Index j, Index i) { sound.solve_column(j, i); });
    each_cell("sound", "finish", KOKKOS_LAMBDA(Point p) { sound.finish(p); });
  }

  void move_water(int kind, const Stage& stage) {
    const Water<Real> water{domain_,        x(),  {sound_.F[0], sound_.F[1], sound_.F[2]},
                            start_.Q[kind], kind, real(stage.length)};
    const Values Q = s().Q[kind];
    const Values ratios = ratios_;
    if (!stage.is_last) {
      each_cell("water", "move", KOKKOS_LAMBDA(Point p) { Q(p) = water.moved(p); });
      return;
    }
    each_cell("water", "ratios", KOKKOS_LAMBDA(Point p) { ratios(p) = water.ratio(p); });
    exchange(of_ratios_);
    each_cell("water", "move", KOKKOS_LAMBDA(Point p) { Q(p) = water.moved(p, ratios); });
  }

  template <class Body>
  void each_cell(const char* timer, const char* name, const Body& body) const {
    phase(exec_, timer,
          [&] { parallel_for(exec_, label_of(name), ratios_.own(), AtPoint<Body>{body}); });
  }

  template <class Body>
  void each_column(const char* timer, const char* name, const Body& body) const {
    const Bounds<3> own = ratios_.own();
    phase(exec_, timer, [&] {
      parallel_for(exec_, label_of(name), Bounds<2>(own.loops[along_y], own.loops[along_x]), body);
    });
  }

  template <class Body> struct AtPoint {
    // On a CPU, the launch's copies of all the fields would double the time that this file
    // compiles.
    std::conditional_t<ExecTraits<>::is_gpu, Body, const Body&> body;
    KOKKOS_FUNCTION void operator()(Index k, Index j, Index i) const { body(Point{{k, j, i}}); }
  };

private:
  static constexpr GhostChoice nearest{.depths = {0, 1, 1}};

  static Real real(double value) { return static_cast<Real>(value); }
  static std::string label_of(const char* name) { return std::string("squall::storm::") + name; }
  Values field(const char* name, int faces = at_centres) const {
    return {grid_, label_of(name), faces};
  }
  State make_state() const {
    return {field("rho"),
            field("Theta"),
            {field("W", along_z), field("V", along_y), field("U", along_x)},
            water_fields("Q")};
  }
  WaterValues water_fields(const char* name) const {
    WaterValues fields;
    for (int kind = 0; kind < domain_.species; ++kind) fields[kind] = field(name);
    return fields;
  }
  /// The list with a field for each species after it.
  FieldList with_water(FieldList list, const WaterValues& water) const {
    for (int kind = 0; kind < domain_.species; ++kind) list.push_back(&water[kind]);
    return list;
  }

  Real spacing(Axis axis) const {
    return grid_.total(axis) > 1 ? real(grid_.spacing(axis)) : INFINITY;
  }
  const State& s() const { return sound_.s; }
  const Diagnosed& x() const { return sound_.x; }
  void exchange(GhostExchange& ghosts) const {
    phase(exec_, "halos", [&] { ghosts.run(exec_); });
  }

  const Grid& grid_;
  DefaultExec exec_;
  std::string microphysics_;
  int sound_steps_;
  Domain domain_;
  State start_;
  Field<3> ground_;
  Values ratios_;
  Sound sound_;
  GhostExchange of_cells_;
  GhostExchange of_winds_;
  GhostExchange of_pressure_;
  GhostExchange of_momenta_;
  GhostExchange of_fluxes_;
  GhostExchange of_density_;
  GhostExchange of_ratios_;
  // These are empty without turbulence.
  Turbulence<Real> turbulence_{};
  Tendencies<Real> mixing_;
  std::optional<GhostExchange> of_eddies_;
};

}  // namespace reference

Variant reference_variant() {
  return {.name = "reference",
          .summary = "a short function for each term, to be read beside the equations",
          .make = [](const Setup& setup) -> std::unique_ptr<Stepper> {
            if (setup.problem.is_single)
              return std::make_unique<reference::PlainStepper<float>>(setup);
            return std::make_unique<reference::PlainStepper<double>>(setup);
          },
          .bytes =
              [](const Problem& p, double nx, double ny) {
                const auto species = static_cast<double>(species_of(p).size());
                const double fields = 32 + 3 * species + (p.is_turbulent ? 5 : 0);
                const double in_buffers = 2 * (11 + species);  // fields' worth of ghosts
                const double with_ghosts = (nx + 2 * ghost_cells) * (ny + 2 * ghost_cells);
                return p.value_bytes() * static_cast<double>(p.nz + 1) *
                       (fields * with_ghosts + in_buffers * (with_ghosts - nx * ny));
              },
          .bytes_a_cell_step =
              [](const Problem& p, bool is_moist, Frame frame) {
                double values = 16 + 3 * (24 + 15 + 14 + 18) + 18 + (is_moist ? 8 : 0);
                for (const Stage& stage : stages_of(p.dt, p.sound_steps))
                  values += 48 * stage.sound_steps;
                return p.value_bytes() * (values + (p.is_turbulent ? 60 : 0) +
                                          (frame == Frame::wind ? 3 * (7 + 10) : 0));
              }};
}

}  // namespace squall::storm
