#include <squall/app/job.hpp>

#include <squall/app/detail/stop_signal.hpp>

#include <optional>

namespace squall {

Result Job::with_signals(Context context) const {
  std::optional<StopSignal> signal;
  if (on_signal_ == OnSignal::request_stop) {
    signal.emplace();
    context.stop_requested = StopSignal::received;
  }
  return work_(context);
}

}  // namespace squall
