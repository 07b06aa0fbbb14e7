#pragma once

// Who is to blame when a job stands still, from what each rank has noted of itself.

#include <accept/findings.hpp>

#include <array>
#include <optional>

namespace squall::accept {

/// How far a rank has come.
struct Position {
  std::uint64_t piece = 0;  ///< of work; all ranks do the same pieces in the same order
  std::uint64_t waits = 0;  ///< for other ranks, begun or ended in this piece; odd during one
  std::uint64_t ticks = 0;  ///< signs of life from a long piece

  bool is_waiting() const { return waits % 2 == 1; }
  bool operator==(const Position&) const = default;
};

/// What a rank's watch thread says of it, several times within the watchdog's limit.
struct Note {
  std::uint64_t number = 0;  ///< of this note
  Position position{};
  double cpu_seconds = 0;  ///< that the process has used
  bool uses_files = false;
  bool leaving = false;  ///< it has been asked to stop, or has failed, so its end is no surprise
  std::array<char, 64> work{};
  std::array<char, 256> error{};
};

/// What another rank can find out about a rank.
struct Sighting {
  std::optional<Note> note{};
  bool gone = false;  ///< its process has ended for certain
};
using Sightings = std::vector<Sighting>;

/// The ranks that have ended without warning, or else those that have failed with an error.
Blame blame_ended(const Sightings& ranks);

/// Who holds up a job, from two looks at it with several notes between them. It is empty while some
/// rank still makes progress. `seconds` is the watchdog's limit.
Blame blame_stall(const Sightings& earlier, const Sightings& later,
                  const std::vector<DeviceInfo>& devices, double seconds);

/// Whether a rank has ended, or has written no note between two looks.
bool is_silent(const Sighting& earlier, const Sighting& later);

}  // namespace squall::accept
