#pragma once

#include <storm/parcels/release.hpp>
#include <storm/solver/solver.hpp>

namespace squall::storm {

/// Parcels that the wind carries, and that do not act on it. All of it is collective.
class Parcels {
public:
  /// The solver must outlive it.
  Parcels(const Solver& solver, const Release& release);
  ~Parcels();

  /// The device memory that a rank needs for so many, in so many cells with their ghosts.
  static double bytes(double count, double cells);

  ParticleSet& set() const;
  /// Puts them where the release has them.
  void release(const Release& release);
  /// Takes up the solver's state as it is now.
  void start();
  /// Moves, sorts and counts them, over the step that the solver has just taken.
  void step(double dt);

  /// A quantity at each of this rank's parcels. That of theta is the whole, and no departure.
  DeviceValues sample(Quantity quantity) const;
  /// How many there are in each cell of some layers.
  DeviceValues counts(Interval layers) const;
  /// That none is lost or doubled, and that the counts add up.
  std::vector<Check> checks() const;

private:
  struct Storage;

  const Solver& solver_;
  std::unique_ptr<Storage> storage_;
};

}  // namespace squall::storm
