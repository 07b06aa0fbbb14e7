#pragma once

#include <storm/solver/solver.hpp>

#include <squall/simulation/simulation.hpp>

namespace squall::storm {

/// The greatest updraft helicity, updraft and wind at the lowest level that each column has had.
class Swaths {
public:
  /// The solver must outlive it.
  explicit Swaths(const Solver& solver);
  ~Swaths();

  static std::vector<VariableInfo> variables();
  std::vector<StateField> fields() const;

  /// Collective. Takes the state as it is now into account.
  void update() const;

private:
  struct Storage;

  const Solver& solver_;
  std::unique_ptr<Storage> storage_;
};

}  // namespace squall::storm
