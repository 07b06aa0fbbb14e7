#pragma once

// The whole domain as the checks and the timing program see it.

#include <project/part.hpp>

#include <squall/comm/communicator.hpp>
#include <squall/comm/decomposition.hpp>

#include <vector>

namespace squall::project {

/// 20 km by 10 km of air. A state holds variable n of row k and column i at (n nz + k) nx + i.
struct Domain {
  int nx, nz;

  double dx() const { return 2e4 / nx; }
  double dz() const { return 1e4 / nz; }
  double dt() const { return 1.5 * std::min(dx(), dz()) / 450; }

  Interval columns(const Communicator& comm) const {
    return share_of(nx, comm.size(), comm.rank());
  }
  Part part(const Communicator& comm) const;

  /// These columns of a state of the whole domain.
  std::vector<double> cut(const std::vector<double>& state, Interval columns) const;

  /// These columns of a warm bubble in air at rest.
  std::vector<double> thermal(Interval columns) const;

  /// The state after so many steps, by the equations of squall-weather's `reference` variant.
  std::vector<double> advanced(std::vector<double> state, int steps) const;

  // What each kernel of a stage must give. Each result has two layers of ghost cells, as the
  // solver's fields have, and is NaN where the kernel need not write. `di` is 1 along x, and 0
  // along z.

  std::vector<double> with_ghosts(const std::vector<double>& state) const;
  std::vector<double> fluxes(const std::vector<double>& from, int di, double h) const;
  std::vector<double> updated(const std::vector<double>& state, const std::vector<double>& from,
                              int di, double h) const;

  /// The mass of a state, less that of the background, in kg for each metre of depth.
  double mass(const std::vector<double>& state) const;
};

}  // namespace squall::project
