#include <squall/app/job.hpp>

#include <squall/app/stop_signal.hpp>

#include <optional>

namespace squall {

Result Job::operator()(const Communicator& comm, bool quiet) const {
  Context context(comm);
  context.console = Console(comm, quiet);
  return with_signals(context);
}

Result Job::with_signals(Context context) const {
  std::optional<StopSignal> signal;
  if (on_signal_ == OnSignal::request_stop) {
    signal.emplace();
    context.stop_requested = StopSignal::received;
  }
  return work_(context);
}

}  // namespace squall
