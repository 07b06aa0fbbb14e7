#pragma once

// The table of the tuned kernels' fields. Each pointer is that of the block's first cell.

#include <storm/tuned/block.hpp>

namespace squall::storm::tuned {

/// The unknowns of the dry air. rho and Theta are departures from the background.
template <class Real> struct Dynamics {
  Real* rho;
  Real* Theta;
  Real* W;
  Real* V;
  Real* U;
};

/// A field for each species of water.
template <class Real, int species> using WaterFields = Kokkos::Array<Real*, species>;

template <class Real, int species> struct State {
  Dynamics<Real> air;
  WaterFields<Real, species> Q;

  /// In the order of Variable.
  std::array<Real*, rho_qv + species> all() const {
    std::array<Real*, rho_qv + species> fields{air.rho, air.Theta, air.W, air.V, air.U};
    std::copy_n(Q.data(), species, fields.begin() + rho_qv);
    return fields;
  }
};

/// What a stage derives from the result of the stage before.
template <class Real> struct Diagnosed {
  Real* wind[axes];  ///< (w, v, u)
  Real* theta;       ///< theta_m
  Real* a;
  Real* C;
  Real* density;  ///< only with a viscosity
};

/// What the turbulence derives from the start of the step.
template <class Real> struct Mixing {
  Real* K;                   ///< rho Km
  Real* tendency[axes + 1];  ///< of W, V, U and Theta, in the cells that have any K near them
};

template <class Real, int species> struct FieldTable {
  State<Real, species> start;  ///< of the time step
  State<Real, species> next;   ///< what the latest stage has made of it
  Diagnosed<Real> x;
  WaterFields<Real, species> q;  ///< the mixing ratios
  Real* R[axes];                 ///< the slow terms of W, V and U
  Real* R_Theta;
  Real* S[2];  ///< the sum of the sound steps' pressures, which alternates between the two
  Real* sum_of_S;
  Mixing<Real> mixing{};

  /// `take()` gives the memory of one more field.
  template <class Take> FieldTable(const Take& take, const Problem& problem) {
    for (State<Real, species>* const state : {&start, &next}) {
      state->air = {take(), take(), take(), take(), take()};
      std::generate_n(state->Q.data(), species, take);
    }
    std::ranges::generate(x.wind, take);
    x.theta = take();
    std::generate_n(q.data(), species, take);
    x.a = take();
    x.C = take();
    std::ranges::generate(R, take);
    R_Theta = take();
    std::ranges::generate(S, take);
    sum_of_S = take();
    x.density = problem.viscosity > 0 ? take() : nullptr;
    if (problem.is_turbulent) mixing = {take(), {take(), take(), take(), take()}};
  }

  static int count(const Problem& problem) {
    int taken = 0;
    const FieldTable unused([&] { return ++taken, static_cast<Real*>(nullptr); }, problem);
    return taken;
  }

  // The rest borrow the memory of fields that are idle at the time.

  /// From the diagnosis to the slow terms: what drives the air at the start of the sound steps.
  Real* pressure() const { return S[0]; }
  Real* weight() const { return S[1]; }
  /// From the sound steps on: the mean mass flux of the stage.
  Real* mean_flux(Axis axis) const { return x.wind[axis]; }
  /// During the sound steps in the wind's frame: the density that the stage has started from.
  Real* starred_rho(bool is_moist) const { return is_moist ? next.Q[vapour] : q[vapour]; }
  /// After the last sound step: the ratios of the water's limiter.
  WaterFields<Real, species> ratios() const {
    const std::array<Real*, most_species> idle{R[0], R[1], R[2], R_Theta, S[0], S[1], sum_of_S};
    WaterFields<Real, species> fields;
    std::copy_n(idle.begin(), species, fields.data());
    return fields;
  }
};

}  // namespace squall::storm::tuned
