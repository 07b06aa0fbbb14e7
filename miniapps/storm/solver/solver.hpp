#pragma once

#include <storm/solver/stepper.hpp>

#include <squall/grid/stored_values.hpp>

namespace squall {
class GhostExchange;
}

namespace squall::storm {

/// What can be derived from the state at the centre of a cell.
enum class Quantity : std::uint8_t {
  u,
  v,
  w,
  theta,  ///< This and the next two are departures from the background.
  density,
  pressure,
  reflectivity,  ///< in dBZ
  w_on_face,     ///< on the cell's lower face
  vorticity,
  updraft_helicity,  ///< This and the next are those of the cell's column.
  composite_reflectivity,
  qv,
  qc,
  qr,  ///< A scheme's further species follow.
};

inline Quantity mixing_ratio_of(int species) {
  return static_cast<Quantity>(static_cast<int>(Quantity::qv) + species);
}

/// Sums over the whole domain, in kilograms. Their bits do not depend on the split.
struct Totals {
  double mass_departure;  ///< of the dry air, from the background's
  double water;           ///< in the air and on the ground
};

/// The part of the horizontal wind's departure from the background that alternates between layers.
struct Zigzag {
  double share;    ///< of the sum of the squares of the whole departure
  double largest;  ///< in m/s
};

/// A problem's state on the ranks of a communicator. All but the plain queries is collective.
class Solver {
public:
  /// Sets the initial state. Throws before it allocates if the grid cannot fit.
  Solver(const Problem& problem, const Variant& variant, const Communicator& comm,
         const ExecInstance& instance = {});

  const Problem& problem() const { return problem_; }
  const Background& background() const { return background_; }
  const Layer* layers_on_device() const { return layers_on_device_.get(); }
  const Grid& grid() const { return grid_; }
  const ExecInstance& instance() const { return instance_; }
  Stepper& stepper() const { return *stepper_; }
  const FieldList& state() const { return state_; }
  int species_count() const { return static_cast<int>(state_.size()) - rho_qv - 1; }
  const FieldView& water_on_ground() const { return *state_.back(); }
  bool is_moist() const { return is_moist_; }
  /// Of this rank's device memory.
  double bytes() const { return bytes_; }

  void set_initial_state() { set_copies_of(problem_); }
  /// Fills the grid with the initial state of a problem that has the same cells, but fewer columns.
  void set_copies_of(const Problem& tile);
  /// That of a step which begins at this simulated time.
  Frame frame_at(double time) const {
    return time < time_in_ground_frame_ ? Frame::ground : Frame::wind;
  }
  void step(double dt, double time);

  std::uint64_t digest() const { return digest_of(grid_, state_, instance_); }
  Totals totals() const;
  /// All of one species in the air, in kilograms.
  double mass_of(int species) const;
  /// All the water on the ground, in kilograms.
  double rain() const;
  double background_mass() const;
  /// Fills one ghost of the density and the horizontal momenta, with the corners.
  void fill_wind_ghosts() const;
  Extremes extremes(Quantity quantity) const;
  /// Some layers of this rank's block.
  DeviceValues derive(Quantity quantity, Interval layers) const;
  std::vector<double> layers(Quantity quantity, Interval layers) const {
    return to_host(derive(quantity, layers), instance_);
  }

  /// `weights` has one for each layer, which is 0 for the lowest and the highest.
  Zigzag zigzag(const std::vector<double>& weights) const;
  /// Those with a value that is not finite, or that is impossible.
  std::int64_t broken_cells() const;
  /// The relative L2 distance of a variable from the exact wave.
  double wave_error(Variable variable, double time) const;

private:
  Problem problem_;
  Background background_;
  Grid grid_;
  ExecInstance instance_;
  bool is_moist_;
  double time_in_ground_frame_;
  double bytes_;
  std::shared_ptr<const Layer> layers_on_device_;
  std::unique_ptr<Stepper> stepper_;
  FieldList state_;
  mutable std::shared_ptr<GhostExchange> of_winds_;  // It is made when it is first needed.
};

}  // namespace squall::storm
