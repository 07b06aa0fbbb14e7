#pragma once

#include <weather/solver/solver.hpp>

#include <squall/app/cli/settings.hpp>

namespace squall::weather {

/// Whether all the steps so far were taken by kernels that give the same bits on every machine. The
/// oldest checkpoints do not say.
enum class Bits : std::uint8_t { portable, unknown, of_platform };

/// What the checks must know of a simulation's past. Checkpoints carry it on.
struct Lineage {
  Totals initial{};
  Bits bits = Bits::portable;

  /// What a checkpoint has carried. The oldest carry nothing.
  static std::optional<Lineage> from(const Settings& carried);
  Fields to_carry() const;
};

}  // namespace squall::weather
