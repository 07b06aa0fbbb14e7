#pragma once

// What the tests of the storm share.

#include <storm/problem/cloudburst.hpp>
#include <storm/solver/solver.hpp>
#include <storm/storm.hpp>

#include <support/testing.hpp>

#include <random>

namespace squall::storm {

using Values = std::vector<double>;

inline const Variant& tuned_kernels() { return find_variant("tuned"); }

inline int variables_of(const Solver& solver) { return static_cast<int>(solver.state().size()); }

/// Bits 0, 1 and 2 of the number turn on the ice, the turbulence and single precision.
inline Problem with_choices(Problem p, unsigned number) {
  p.microphysics = (number & 1U) != 0 ? "ice" : "kessler";
  p.is_turbulent = (number & 2U) != 0;
  p.is_single = (number & 4U) != 0;
  return p;
}
inline constexpr unsigned choices = 8;

inline Values values_of(const Solver& solver, int variable) {
  const FieldView& field = *solver.state()[variable];
  return get_layers(solver.grid(), field, {0, solver.grid().own(along_z, field.faces).size});
}

inline void set_values(const Solver& solver, int variable, const Values& values) {
  const FieldView& field = *solver.state()[variable];
  set_layers(solver.grid(), field, {0, solver.grid().own(along_z, field.faces).size}, values);
}

inline Frame frame_for(unsigned seed) { return seed % 2 == 0 ? Frame::ground : Frame::wind; }

inline void take_steps(Solver& solver, int count, Frame frame = Frame::ground) {
  for (int step = 0; step < count; ++step) {
    solver.stepper().move(solver.problem().dt, frame);
    if (solver.is_moist()) solver.stepper().precipitate(solver.problem().dt);
  }
}

inline Result result_of(const Problem& problem, std::int64_t steps, const Communicator& comm) {
  Config config;
  config.problem = problem;
  config.steps = steps;
  return run(config, Context(comm));
}

/// The largest difference, as a share of the largest value. It is NaN if any value is.
inline double distance(const Values& a, const Values& b) {
  double largest = 1e-300;
  double difference = 0;
  for (std::size_t n = 0; n < a.size(); ++n) {
    if (std::isnan(a[n] - b.at(n))) return NAN;
    largest = std::max(largest, std::abs(a[n]));
    difference = std::max(difference, std::abs(a[n] - b[n]));
  }
  return difference / largest;
}

/// Moist air on a small grid of any shape, with or without viscosity.
inline Problem random_problem(std::mt19937& random, int most_layers = 12) {
  const auto from = [&](int least, int most) {
    return std::uniform_int_distribution(least, most)(random);
  };
  const int shape = from(0, 5);
  Problem p =
      cloudburst(shape == 0 ? 1 : from(2, 19), shape == 1 ? 1 : from(2, 6), from(2, most_layers));
  p.height = std::min(20000.0, static_cast<double>(p.nz * from(100, 900)));
  p.width *= 0.1 * from(7, 15);
  p.viscosity = from(0, 1) * 300;
  p.dt = std::min(4.0, p.spacing(along_z) / 50);
  p.sound_steps = from(4, 9);
  return p;
}

/// Adds noise to every variable, and leaves each condensate in about half of the cells.
inline void disturb(const Solver& solver, unsigned seed) {
  std::mt19937 random(seed);
  std::uniform_real_distribution<double> noise(-1, 1);
  for (int v = 0; v < rho_qv + solver.species_count(); ++v) {
    Values values = values_of(solver, v);
    const auto layer =
        static_cast<std::size_t>(solver.grid().own(along_x).size * solver.grid().own(along_y).size);
    for (std::size_t n = v == rho_w ? layer : 0; n < layer * solver.background().size(); ++n) {
      const Layer& air = solver.background()[n / layer];
      const double scale =
          std::array{5e-3, 0.5, 8.0, 10.0, 10.0, 0.5 * air.qv, 3e-3}[std::min<int>(v, rho_qc)];
      values[n] += air.rho * scale * noise(random);
      if (v >= rho_qv) values[n] = std::max(values[n], 0.0);
    }
    set_values(solver, v, values);
  }
}

}  // namespace squall::storm
