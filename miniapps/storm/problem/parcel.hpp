#pragma once

#include <storm/problem/problem.hpp>

namespace squall::storm {

/// The air of one cell, as the conversions of the warm rain see it.
struct Parcel {
  double theta;
  double qv;
  double qc;
  double qr;
  double rho;
  double exner;
  double pressure;
};

/// The two constants of the conversions that published versions of the scheme round differently.
struct Condensation {
  double heat_capacity = cp;
  double slope = 17.27 * 237;  ///< of the saturation curve
};

}  // namespace squall::storm
