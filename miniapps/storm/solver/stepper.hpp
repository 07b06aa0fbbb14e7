#pragma once

#include <storm/problem/background.hpp>

#include <squall/grid/field_view.hpp>

#include <memory>

namespace squall::storm {

/// The first fields of the state. The first two are departures from the background, and the water
/// is in kg/m^3. A scheme's further species follow, and last comes the water on the ground, in
/// kg/m^2.
enum Variable : std::uint8_t {
  rho,
  rho_theta,
  rho_w,  ///< The three momenta are in the order of Axis, and lie on the faces across theirs.
  rho_v,
  rho_u,
  rho_qv,
  rho_qc,
  rho_qr,
};

/// All of these outlive the stepper.
struct Setup {
  const Problem& problem;
  const Background& background;
  const Layer* layers_on_device;  ///< the same
  const Grid& grid;
  ExecInstance instance;
};

/// One variant of the kernels. It owns the state, in a layout of its own choice.
class Stepper {
public:
  Stepper() = default;
  Stepper(const Stepper&) = delete;
  Stepper& operator=(const Stepper&) = delete;
  virtual ~Stepper() = default;

  /// In the order of Variable, and at first all zeros. The views keep their addresses, and follow
  /// the state from step to step. They have room for ghosts, which the stepper fills for itself.
  virtual FieldList state() const = 0;

  /// Collective. The three stages of the dynamics, which also carry the water along.
  virtual void move(double dt, Frame frame) = 0;
  /// The microphysics, which lets the water fall and converts its species into each other.
  virtual void precipitate(double dt) = 0;
};

struct Variant {
  const char* name;
  const char* summary;
  std::unique_ptr<Stepper> (*make)(const Setup&);
  /// The device memory that a rank with so many columns along x and y needs.
  double (*bytes)(const Problem&, double nx, double ny);
  /// What a step must read and write for each cell, if each kernel touches each value once.
  double (*bytes_a_cell_step)(const Problem&, bool is_moist, Frame);
};

const std::vector<Variant>& variants();
const Variant& find_variant(const std::string& name);

}  // namespace squall::storm
