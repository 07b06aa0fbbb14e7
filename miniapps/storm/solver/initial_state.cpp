// The state that a run starts from, which for the exact wave is also the answer at any later time.

#include <atmosphere/bump.hpp>
#include <atmosphere/gravity_wave.hpp>
#include <storm/problem/cases.hpp>
#include <storm/solver/any_state.hpp>

#include <squall/array/transfer.hpp>
#include <squall/grid/field.hpp>
#include <squall/math/random.hpp>

namespace squall::storm {

using atmosphere::WaveAmplitudes, atmosphere::WavePhase;

/// Values are taken at points, and not averaged over cells. They repeat with the problem's size.
class Undisturbed {
public:
  Undisturbed(const Solver& solver, const Problem& p, double time)
      : layers_(solver.layers_on_device()),
        bubbles_(to_device("squall::storm::bubbles", p.bubbles)),
        is_temperature_(p.bubbles_are_temperature),
        has_wave_(p.wave != 0),
        noise_(p.noise),
        seed_(static_cast<std::uint64_t>(p.seed)) {
    for (int axis = 0; axis < axes; ++axis) {
      first_[axis] = solver.grid().own(axis).first;
      cells_[axis] = p.cells(axis);
      spacing_[axis] = p.spacing(axis);
    }
    if (has_wave_) tabulate_wave(solver, time);
    Kokkos::fence("squall::storm::initial_state");
  }

  /// For a cell of this rank's block.
  KOKKOS_FUNCTION double operator()(int variable, Index k, Index j, Index i) const {
    const Layer& air = layers_[k];
    const double here = departure(k, j, i);
    const auto on_face = [&](double other) { return air.rho + (other + here) / 2; };
    switch (variable) {
      case rho: return here;
      case rho_theta: return wave(k, 1).rho_theta * phase(j, 1, i, 1).sine;
      case rho_u:
        return on_face(departure(k, j, i - 1)) *
               (air.u + share_[along_x] * wave(k, 1).u * phase(j, 1, i, 0).sine);
      case rho_v:
        return on_face(departure(k, j - 1, i)) *
               (air.v + share_[along_y] * wave(k, 1).u * phase(j, 0, i, 1).sine);
      case rho_w:
        if (k == 0) return 0;
        return (layers_[k - 1].rho + air.rho) / 2 * wave(k, 0).w * phase(j, 1, i, 1).cosine;
      case rho_qv: return (air.rho + here) * air.qv;
      default: return 0;
    }
  }

private:
  /// A bubble changes the density, and leaves the pressure and the mixing ratio as they are.
  KOKKOS_FUNCTION double departure(Index k, Index j, Index i) const {
    const Layer& air = layers_[k];
    double kelvin = 0;
    for (std::size_t n = 0; n < bubbles_.size(); ++n) {
      const Bump& b = bubbles_(n);
      const double x = distance(along_x, i, b.x) / b.radius_x;
      const double y = distance(along_y, j, b.y) / b.radius_y;
      const double z = ((static_cast<double>(k) + 0.5) * spacing_[along_z] - b.z) / b.radius_z;
      kelvin += atmosphere::bump_at(b, (x * x + y * y) + z * z);
    }
    if (is_temperature_) kelvin /= air.exner;
    if (noise_ > 0) {
      const Index cell =
          (k * cells_[along_y] + wrapped(along_y, j)) * cells_[along_x] + wrapped(along_x, i);
      kelvin += Random(seed_, cell).gen_uniform(-noise_, noise_);
    }
    return wave(k, 1).rho * phase(j, 1, i, 1).sine - air.rho * kelvin / (air.theta + kelvin);
  }

  /// The number of a cell of the block in the whole problem.
  KOKKOS_FUNCTION Index wrapped(Axis axis, Index cell) const {
    return (first_[axis] + cell + cells_[axis]) % cells_[axis];
  }

  /// From a place to the centre of a cell, by the shorter way round.
  KOKKOS_FUNCTION double distance(Axis axis, Index cell, double place) const {
    if (cells_[axis] == 1) return 0;
    const auto number = static_cast<double>(wrapped(axis, cell));
    const double direct = Kokkos::abs((number + 0.5) * spacing_[axis] - place);
    return Kokkos::min(direct, static_cast<double>(cells_[axis]) * spacing_[axis] - direct);
  }

  // `half` is 0 for the face before a cell, and 1 for its centre.

  KOKKOS_FUNCTION WaveAmplitudes wave(Index k, int half) const {
    return has_wave_ ? amplitudes_(2 * k + half) : WaveAmplitudes{};
  }

  KOKKOS_FUNCTION WavePhase phase(Index j, int half_y, Index i, int half_x) const {
    if (!has_wave_) return {};
    const WavePhase y = phases_y_(2 * (j + 1) + half_y);
    const WavePhase x = phases_x_(2 * (i + 1) + half_x);
    return {x.sine * y.cosine + x.cosine * y.sine, x.cosine * y.cosine - x.sine * y.sine};
  }

  /// Along one axis, at each face and centre from the cell before the block.
  Array<WavePhase*> phases_along(const Solver& solver, Axis axis, double turned) const {
    std::vector<WavePhase> phases;
    const Index points = 2 * cells_[axis];
    for (Index n = -2; n < 2 * solver.grid().own(axis).size; ++n) {
      const auto point = static_cast<double>((2 * first_[axis] + n + points) % points);
      phases.push_back(atmosphere::phase_of_turns(
          (cells_[axis] > 1 ? point / static_cast<double>(points) : 0) - turned));
    }
    return to_device("squall::storm::wave", phases);
  }

  void tabulate_wave(const Solver& solver, double time) {
    const Problem& p = solver.problem();
    const double per_length = p.spans(along_x) ? 1 / p.length : 0;
    const double per_width = p.spans(along_y) ? 1 / p.width : 0;
    const double per_wavelength = std::sqrt(per_length * per_length + per_width * per_width);
    share_[along_x] = per_length / per_wavelength;
    share_[along_y] = per_width / per_wavelength;
    const atmosphere::GravityWave mode({wave_temperature, gravity, rd, cp, cp_over_cv},
                                       2 * Kokkos::numbers::pi * per_wavelength, p.height);
    std::vector<WaveAmplitudes> amplitudes;
    for (int n = 0; n < 2 * p.nz; ++n) {
      const Layer& air = solver.background()[n / 2];
      amplitudes.push_back(mode.amplitudes(p.wave, n * spacing_[along_z] / 2, air.rho, air.theta));
    }
    amplitudes_ = to_device("squall::storm::wave", amplitudes);
    const Layer& ground = solver.background()[0];
    phases_x_ =
        phases_along(solver, along_x, ground.u * time * per_length + mode.turns_after(time));
    phases_y_ = phases_along(solver, along_y, ground.v * time * per_width);
  }

  const Layer* layers_;
  Array<Bump*> bubbles_;
  bool is_temperature_;
  bool has_wave_;
  double noise_;
  std::uint64_t seed_;
  Index first_[axes]{};
  Index cells_[axes]{};
  double spacing_[axes]{};
  double share_[axes]{};  // of the wave's horizontal wind
  Array<WaveAmplitudes*> amplitudes_;
  Array<WavePhase*> phases_x_;
  Array<WavePhase*> phases_y_;
};

void Solver::set_copies_of(const Problem& tile) {
  const AnyState state(state_);
  const Undisturbed start(*this, tile, 0);
  const auto exec = instance_.as<DefaultExec>();
  parallel_for(
      exec, "squall::storm::initial_state", block_of(grid_),
      KOKKOS_LAMBDA(Index k, Index j, Index i) {
        // Adding zero leaves no -0, so that air which stays as it is keeps its digest.
        for (int v = 0; v < state.ground(); ++v) state.set(v, k, j, i, start(v, k, j, i) + 0.0);
        if (k == 0) state.set(state.ground(), 0, j, i, 0);
      });
  exec.fence("squall::storm::initial_state");
}

double Solver::wave_error(Variable variable, double time) const {
  const AnyState state(state_);
  const Undisturbed exact(*this, problem_, time);
  double squares[2]{};  // of the wave, and of the error
  for (const int weight : {0, 1}) {
    squares[weight] = global_sum(
        grid_, block_of(grid_),
        KOKKOS_LAMBDA(Index k, Index j, Index i) {
          const double error = weight * state(variable, k, j, i) - exact(variable, k, j, i);
          return error * error;
        },
        instance_.as<DefaultExec>());
  }
  return std::sqrt(squares[1] / squares[0]);
}

}  // namespace squall::storm
