#pragma once

// The variant `tuned`, which has a stepper for each precision and scheme of microphysics.

#include <storm/microphysics/schemes.hpp>
#include <storm/tuned/stepper.hpp>

namespace squall::storm::tuned {

/// The values that a step reads and writes for each cell. It leaves out the microphysics, and what
/// the turbulence adds where there are eddies.
inline double values_a_cell_step(const Problem& problem, int species, bool is_moist, Frame frame) {
  const double for_viscosity = problem.viscosity > 0 ? (is_moist ? 10 : 6) : 0;
  const double for_turbulence = problem.is_turbulent ? 7 + 4 + (is_moist ? 1 : 0) : 0;
  const double diagnosis = 3 * (15 + 2 * species) - 2;
  const double water = 4 * (3 + 3 * species) + species + (3 + species);
  double values = diagnosis + 3 * 14 + for_viscosity + for_turbulence + (is_moist ? water : 0);
  for (const Stage& stage : stages_of(problem.dt, problem.sound_steps))
    values += 14 + (stage.sound_steps == 2 ? 24 : 19 + 21 * (stage.sound_steps - 3) + 26);
  return values + (frame == Frame::wind ? 3 * (9 + 10) : 0);
}

/// Calls `work(std::type_identity<S>())` for the problem's stepper S.
template <template <class> class Loops, class Table, class Work>
auto with_stepper(const Problem& problem, const Work& work) {
  return Table::with(problem.microphysics, [&]<class Scheme>(Scheme /*scheme*/) {
    return problem.is_single ? work(std::type_identity<TunedStepper<Loops<float>, Scheme>>())
                             : work(std::type_identity<TunedStepper<Loops<double>, Scheme>>());
  });
}

template <template <class> class Loops, class Table>
std::unique_ptr<Stepper> make_stepper(const Setup& setup) {
  return with_stepper<Loops, Table>(setup.problem, [&](auto kind) -> std::unique_ptr<Stepper> {
    return std::make_unique<typename decltype(kind)::type>(setup);
  });
}

template <template <class> class Loops, class Table>
double bytes_of_block(const Problem& problem, double nx, double ny) {
  return with_stepper<Loops, Table>(
      problem, [&](auto kind) { return decltype(kind)::type::bytes(problem, nx, ny); });
}

inline double bytes_a_cell_step(const Problem& problem, bool is_moist, Frame frame) {
  const auto species = static_cast<int>(species_of(problem).size());
  return problem.value_bytes() * values_a_cell_step(problem, species, is_moist, frame);
}

template <template <class> class Loops, class Table = Schemes> Variant variant_with() {
  return {
      .name = "tuned",
      .summary = "fused kernels for vector units and GPUs, with one exchange for each sound step",
      .make = make_stepper<Loops, Table>,
      .bytes = bytes_of_block<Loops, Table>,
      .bytes_a_cell_step = bytes_a_cell_step};
}

}  // namespace squall::storm::tuned
