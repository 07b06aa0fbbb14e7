#pragma once

#include <weather/problem/stability.hpp>

#include <squall/grid/stored_values.hpp>
#include <squall/runtime/anywhere.hpp>

#include <memory>
#include <vector>

namespace squall::weather {

/// Sums over all cells, with the same bits on any split.
struct Totals {
  double mass_departure;
  double mass;
  double mini_weather_energy;  ///< rho (u^2 + w^2 + cv T), with no half and no potential term
  double energy;               ///< kinetic, internal and potential
};

/// How to read a Variable: as it is stored, or as dens, uwnd, wwnd and theta.
enum class Form : std::uint8_t { conserved, primitive };

/// What decides whether a time step still suits the state.
struct Survey {
  double signal_x = 0;  ///< the fastest sound plus wind along each axis
  double signal_z = 0;
  double vertical_wind = 0;  ///< the strongest
  /// The wind in the strongest sound wave of a few cells, where a signal is too fast for the step.
  double noise = 0;
  std::int64_t broken_cells = 0;  ///< which have a value that is not finite, or no air

  Signals signals() const { return {signal_x, signal_z}; }

  /// Joins the surveys of two parts of the grid.
  SQUALL_ANYWHERE void operator+=(const Survey& other) {
    const auto larger = [](double a, double b) { return a > b ? a : b; };
    signal_x = larger(signal_x, other.signal_x);
    signal_z = larger(signal_z, other.signal_z);
    vertical_wind = larger(vertical_wind, other.vertical_wind);
    noise = larger(noise, other.noise);
    broken_cells += other.broken_cells;
  }
};

/// One rank's block of the state, and the kernels that advance it. No Kokkos shows through here.
class Solver {
public:
  /// Collective. Checks that the problem fits the ranks and their memory, and sets the initial
  /// state. `kernels` names one of variants(). Every kernel is queued on `instance`. The grid is
  /// cut into `z_parts` along z, or if that is 0 in the way that sends least.
  Solver(const Problem& problem, const std::string& kernels, const Communicator& comm,
         const ExecInstance& instance = {}, int z_parts = 0);
  ~Solver();

  const Problem& problem() const;
  const Grid& grid() const;
  const Subdomain& block() const;  ///< the same, by the names of the axes
  const Communicator& comm() const;

  /// The conserved variables, in the order of Variable. They follow the state as it advances.
  FieldList state() const;

  void set_initial_state();
  /// Gives the grid the initial state of `tile` again and again along x. No block may end inside a
  /// copy, along x.
  void set_copies_of(const Problem& tile);

  /// Collective. Queues `count` sweeps from number `first`; step n is sweeps 2n and 2n + 1.
  void advance(std::int64_t first, std::int64_t count, double dt);

  /// Collective. Whether every density is positive and finite. Within a stage a NaN in any variable
  /// spreads to the density, so this quick test serves between steps.
  bool looks_healthy() const;
  /// Collective. `stable` are the fastest signals that the time step carries.
  Survey survey(const Signals& stable) const;

  // Collective.
  Totals totals() const;
  std::uint64_t digest() const;
  Extremes extremes(Variable variable) const;  ///< in primitive form
  /// The L2 norm of the distance from the exact wave at `time`, over that of the wave.
  double wave_error(Variable variable, double time) const;

  /// Copies rows of this block, numbered from its first, to and from the host.
  std::vector<double> get_rows(Variable variable, Form form, Interval rows) const;
  /// The same on the device.
  DeviceValues rows_on_device(Variable variable, Form form, Interval rows) const;
  DeviceValues pressure_rows(Interval rows) const;  ///< as departures
  void set_rows(Variable variable, Interval rows, const std::vector<double>& values);

  /// The bytes of state that the kernels have had to read and write so far, on all ranks.
  double bytes_moved() const;
  /// The bytes of state that this rank's kernels work on.
  double working_bytes() const;

private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace squall::weather
