#include <accept/watch/watchdog.hpp>

#include <unistd.h>

#include <ctime>

namespace squall::accept {
namespace {

template <std::size_t N> void store(std::array<char, N>& place, const std::string& words) {
  place = {};
  words.copy(place.data(), N - 1);
}

/// If the file system hangs, so does the watchdog. SIGALRM then ends the process in the end.
void postpone_last_resort(double seconds) { alarm(static_cast<unsigned>(4 * seconds + 60)); }

}  // namespace

Watchdog::Watchdog(const Context& context, std::vector<DeviceInfo> devices, double seconds,
                   Actions actions)
    : context_(context),
      devices_(std::move(devices)),
      seconds_(seconds),
      actions_(std::move(actions)),
      heartbeats_(context.comm) {
  begin("start-up");
  postpone_last_resort(seconds_);
  ticker_.emplace(0.05, [this] { watch(); });
}

Watchdog::~Watchdog() {
  ticker_.reset();
  alarm(0);
}

void Watchdog::begin(const std::string& work, bool uses_files) {
  const std::scoped_lock lock(mutex_);
  ++note_.position.piece;
  waits_before_piece_ = context_.comm.waits();
  note_.uses_files = uses_files;
  store(note_.work, work);
}

void Watchdog::tick() {
  const std::scoped_lock lock(mutex_);
  ++note_.position.ticks;
}

void Watchdog::confess(const std::string& error) {
  ticker_.reset();
  note_.leaving = true;
  store(note_.error, error);
  heartbeats_.write(present_note());
}

void Watchdog::dismiss() {
  begin("the end");
  context_.comm.barrier();
  ticker_.reset();
  heartbeats_.dismiss();
}

Note Watchdog::present_note() {
  const std::scoped_lock lock(mutex_);
  ++note_.number;
  note_.position.waits = context_.comm.waits() - waits_before_piece_;
  note_.cpu_seconds = static_cast<double>(std::clock()) / CLOCKS_PER_SEC;
  return note_;
}

void Watchdog::watch() {
  const bool signal_is_new = !stopping_ && context_.stop_requested();
  stopping_ = stopping_ || signal_is_new;
  Note note = present_note();
  note.leaving = stopping_;
  if (note.position != seen_) {
    seen_ = note.position;
    since_progress_ = {};
    first_look_.clear();
    postpone_last_resort(seconds_);
  }
  const bool stalled = since_progress_.seconds() > seconds_ / 2;
  if (signal_is_new || since_note_.seconds() > seconds_ / 8) {
    // A launcher wakes a stopped rank before it ends it. That rank must leave the reports alone.
    if ((stalled || signal_is_new) && heartbeats_.is_closed())
      std::_Exit(static_cast<int>(Verdict::incomplete));
    heartbeats_.write(note);
    since_note_ = {};
  }

  const Communicator& comm = context_.comm;
  if (!comm.is_root() && comm.rank() != deputy_of(comm)) return;
  if (signal_is_new) look_for_the_dead();
  if (signal_is_new && comm.is_root()) actions_.expect_stop();
  if (since_notice_.seconds() > 1) {
    since_notice_ = {};
    if (heartbeats_.has_a_death()) look_for_the_dead();
  }
  if (stalled) look_for_the_stuck(note);
}

void Watchdog::look_for_the_dead() {
  const Sightings ranks = heartbeats_.read();
  const Blame blame = blame_ended(ranks);
  if (!blame.empty() && (context_.comm.is_root() || ranks[0].gone)) give_up(blame);
}

void Watchdog::look_for_the_stuck(const Note& own) {
  const bool is_root = context_.comm.is_root();
  if (!heartbeats_.works()) {
    if (!is_root || since_progress_.seconds() < seconds_) return;
    give_up({.doubts = {{text("there is no progress in \"", own.work.data(), "\" for ", seconds_,
                              " s; to name the rank, all must share the work folder")}}});
  }
  if (!first_look_.empty() && since_look_.seconds() < seconds_ / 2) return;
  const Sightings ranks = heartbeats_.read();
  if (!first_look_.empty() && (is_root || is_silent(first_look_[0], ranks[0]))) {
    const Blame blame = blame_stall(first_look_, ranks, devices_, seconds_);
    if (!blame.empty()) give_up(blame);
    postpone_last_resort(seconds_);
  }
  first_look_ = ranks;
  since_look_ = {};
}

void Watchdog::give_up(const Blame& blame) {
  // Any orderly end would wait for the lost rank. The launcher ends the others when this one exits.
  const int code =
      heartbeats_.is_closed() ? static_cast<int>(Verdict::incomplete) : actions_.give_up(blame);
  heartbeats_.close();
  std::_Exit(code);
}

}  // namespace squall::accept
