#include <accept/judging/stall.hpp>

#include <accept/judging/answers.hpp>

#include <squall/app/report/machine.hpp>
#include <squall/math/median.hpp>

#include <algorithm>

namespace squall::accept {
namespace {

auto progress_of(const Note& note) { return std::pair(note.position.piece, note.position.waits); }

/// The name of the work that the foremost rank has reached.
std::string furthest_work(const Sightings& ranks) {
  Note furthest;
  for (const Sighting& rank : ranks) {
    if (rank.note && progress_of(*rank.note) >= progress_of(furthest)) furthest = *rank.note;
  }
  return text('"', furthest.work.data(), '"');
}

Found with_reason(const std::vector<int>& ranks, const std::string& reason) {
  Found found;
  for (const int rank : ranks) found.emplace_back(rank, reason);
  return found;
}

/// Of ranks that are all inside MPI, those that have come least far. Among several, those that use
/// no processor while the rest poll are asleep in a driver, and not merely waiting.
std::vector<int> hindmost_of(const Sightings& earlier, const Sightings& later) {
  std::vector<double> used;
  auto least = progress_of(*later[0].note);
  for (std::size_t rank = 0; rank < later.size(); ++rank) {
    used.push_back(later[rank].note->cpu_seconds - earlier[rank].note->cpu_seconds);
    least = std::min(least, progress_of(*later[rank].note));
  }
  const double usual = median(used);
  std::vector<int> hindmost;
  std::vector<int> asleep;
  for (int rank = 0; rank < std::ssize(later); ++rank) {
    if (progress_of(*later[rank].note) != least) continue;
    hindmost.push_back(rank);
    if (usual > 0.05 && used[rank] < usual / 10) asleep.push_back(rank);
  }
  return asleep.empty() ? hindmost : asleep;
}

}  // namespace

bool is_silent(const Sighting& earlier, const Sighting& later) {
  return later.gone || !earlier.note || !later.note || earlier.note->number == later.note->number;
}

Blame blame_ended(const Sightings& ranks) {
  std::vector<int> dead;
  Found failed;
  for (int rank = 0; rank < std::ssize(ranks); ++rank) {
    const std::optional<Note>& note = ranks[rank].note;
    if (!note) continue;
    if (ranks[rank].gone && !note->leaving) dead.push_back(rank);
    if (note->error[0] != '\0') failed.emplace_back(rank, note->error.data());
  }
  // A rank that talks to a dead one may fail for that reason alone.
  if (dead.empty()) return blame_minority(failed, ranks.size());
  return {with_reason(dead, "its process has died")};
}

Blame blame_stall(const Sightings& earlier, const Sightings& later,
                  const std::vector<DeviceInfo>& devices, double seconds) {
  if (Blame ended = blame_ended(later); !ended.empty()) return ended;

  std::vector<int> silent;
  Found working;
  bool uses_files = false;
  for (int rank = 0; rank < std::ssize(later); ++rank) {
    if (is_silent(earlier[rank], later[rank])) {
      silent.push_back(rank);
      continue;
    }
    const Note& note = *later[rank].note;
    if (note.position != earlier[rank].note->position) return {};
    uses_files = uses_files || note.uses_files;
    if (!note.position.is_waiting())
      working.emplace_back(rank, text("it hangs in \"", note.work.data(), '"'));
  }

  const std::string stall = text("no progress in ", furthest_work(later), " for ", seconds, " s");
  const Found mute = with_reason(silent, "it gives no sign of life, and there is " + stall);
  // A file system that hangs also holds up the notes, but not those of one host alone.
  if (uses_files && (mute.empty() || !on_one_host(mute, devices)))
    return {.doubts = {{"the file system has made " + stall}}};
  const Found& culprits = mute.empty() ? working : mute;
  if (2 * culprits.size() > later.size() && later.size() > 1)
    return {.doubts = {{"most ranks have made " + stall + "; --watchdog may be too short"}}};
  if (!culprits.empty()) return {culprits};

  const std::vector<int> hindmost = hindmost_of(earlier, later);
  if (hindmost.size() == 1)
    return {with_reason(hindmost, "it hangs inside an exchange, and there is " + stall)};
  return {.doubts = {{text("there is ", stall, ", and ranks ", cores_text(hindmost),
                           " wait in the earliest exchange")}}};
}

}  // namespace squall::accept
