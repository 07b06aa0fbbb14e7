#pragma once

#include <accept/judging/counters.hpp>
#include <accept/watch/ticker.hpp>

namespace squall::accept {

/// Reads this rank's hardware counters when it is made, five times a second, and on request.
class Monitor {
public:
  /// Either source may be empty.
  Monitor(CounterSource gpu, CounterSource host) : gpu_(std::move(gpu)), host_(std::move(host)) {
    read_now();
    if (gpu_) ticker_.emplace(0.2, [this] { read_now(); });
  }

  CounterLog read_now() {
    Counters now = gpu_ ? gpu_() : Counters{};
    if (host_) {
      const Counters memory = host_();
      now.host_corrected_errors = memory.host_corrected_errors;
      now.host_uncorrected_errors = memory.host_uncorrected_errors;
    }
    const std::scoped_lock lock(mutex_);
    log_.add(now);
    return log_;
  }

  /// The log as it stands, without the delay of a new reading.
  CounterLog log() {
    const std::scoped_lock lock(mutex_);
    return log_;
  }

private:
  CounterSource gpu_;
  CounterSource host_;
  std::mutex mutex_;
  CounterLog log_;
  std::optional<Ticker> ticker_;
};

}  // namespace squall::accept
