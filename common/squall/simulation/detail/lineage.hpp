#pragma once

// What the checks must know of a simulation's past. Checkpoints carry it from run to run.

#include <squall/simulation/simulation.hpp>

namespace squall::detail {

/// Whether all the steps so far were taken by kernels that give the same bits on every machine. The
/// oldest checkpoints do not say.
enum class Bits : std::uint8_t { portable, unknown, of_platform };

Bits carried_bits(const Settings& carried);

/// `totals`, with those that a checkpoint has carried in their places.
NamedTotals carried_totals(const Settings& carried, NamedTotals totals);

Fields lineage_to_carry(Bits bits, const NamedTotals& initial);

/// Compares the result's digest with the known one, unless that is of another simulation.
/// `has_other_origin` says that the first state came from a file which this run does not name.
Check check_digest(const KnownDigest& known, Bits bits, bool has_other_origin,
                   const Result& result);

}  // namespace squall::detail
