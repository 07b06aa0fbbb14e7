#pragma once

#include <weather/solver.hpp>

namespace squall::weather {

/// Whether all the steps so far were taken by kernels that give the same bits on every machine.
/// A checkpoint of release 0.1 does not say.
enum class Bits : std::uint8_t { portable, unknown, of_platform };

/// What the checks must know of a simulation's past. Checkpoints hand it on.
struct Lineage {
  Totals initial;
  Bits bits = Bits::portable;
};

}  // namespace squall::weather
