#pragma once

#include <accept/judging/counters.hpp>
#include <accept/watch/ticker.hpp>

namespace squall::accept {

/// Reads this rank's hardware counters when it is made, and on request. It also reads those of the
/// GPU five times a second, and the others every ten seconds.
class Monitor {
public:
  /// Any source may be empty.
  Monitor(CounterSource gpu, std::vector<CounterSource> others)
      : gpu_(std::move(gpu)), others_(std::move(others)) {
    read_now();
    if (gpu_) ticker_.emplace(0.2, [this, ticks = 0]() mutable { read(++ticks % 50 == 0); });
  }

  CounterLog read_now() { return read(/*with_others=*/true); }

  /// The log as it stands, without the delay of a new reading.
  CounterLog log() {
    const std::scoped_lock lock(mutex_);
    return log_;
  }

private:
  CounterLog read(bool with_others) {
    const std::scoped_lock one_at_a_time(reading_);
    Counters now = gpu_ ? gpu_() : Counters{};
    for (const CounterSource& source : others_) {
      if (source && with_others) take_counts(now, source());
    }
    const std::scoped_lock lock(mutex_);
    log_.add(now);
    return log_;
  }

  CounterSource gpu_;
  std::vector<CounterSource> others_;
  std::mutex reading_;
  std::mutex mutex_;
  CounterLog log_;
  std::optional<Ticker> ticker_;
};

}  // namespace squall::accept
