#pragma once

#include <squall/app/probe/counters.hpp>
#include <squall/app/probe/memory.hpp>
#include <squall/timer/timer.hpp>

namespace squall::suite {

/// The mean power of all the ranks' GPUs, over several stretches of time.
class PowerMeter {
public:
  /// Collective. The source may be empty.
  PowerMeter(CounterSource source, const Communicator& comm)
      : source_(std::move(source)), comm_(comm), speaks_for_gpu_(same_device(comm).is_root()) {}

  template <class Work> void measure(const Work& work) {
    const Counters::Reading before = read();
    const Stopwatch watch;
    work();
    const Counters::Reading after = read();
    seconds_ += watch.seconds();
    is_known_ = is_known_ && before && after && *after >= *before;
    joules_ += after.value_or(0) - before.value_or(0);
  }

  /// Collective. It is empty unless every GPU has reported its energy.
  std::optional<double> watts() const {
    const double sum = comm_.sum(speaks_for_gpu_ ? joules_ / seconds_ : 0);
    const bool unknown = !is_known_ || (joules_ == 0 && !is_metered_elsewhere_) || sum == 0;
    return comm_.any(unknown) ? std::nullopt : std::optional(sum);
  }

private:
  Counters::Reading read() {
    const Counters now = source_ ? source_() : Counters{};
    is_metered_elsewhere_ = now.is_metered_elsewhere;
    return is_metered_elsewhere_ ? 0 : now.joules;
  }

  CounterSource source_;
  Communicator comm_;
  bool speaks_for_gpu_;
  bool is_known_ = true;
  bool is_metered_elsewhere_ = false;
  double joules_ = 0;
  double seconds_ = 0;
};

}  // namespace squall::suite
