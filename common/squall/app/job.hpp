#pragma once

#include <squall/app/context.hpp>
#include <squall/app/description.hpp>

#include <cstdint>
#include <functional>
#include <type_traits>

namespace squall {

/// What SIGTERM and SIGUSR1 do while a job runs.
enum class OnSignal : std::uint8_t {
  terminate,     ///< they end the process, as usual
  request_stop,  ///< the job learns of them from its context, and ends in its own way
};

/// The work that a program's settings describe.
class Job {
public:
  /// `work(context)` returns a Result.
  template <class Work>
    requires(!std::is_same_v<Work, Job> && std::is_invocable_v<Work&, const Context&>)
  Job(Work work, OnSignal on_signal = OnSignal::terminate)
      : work_(std::move(work)), on_signal_(on_signal) {}

  /// Collective. Runs the work in the context that the caller chooses.
  Result operator()(const Context& context) const { return work_(context); }

  /// Collective. Runs it in a context whose requests to stop are the process's signals.
  Result with_signals(Context context) const;

  /// What --describe says of it.
  Description description;
  /// For a job whose description depends on its input files. It throws for a flaw in them. It is
  /// called only if they all exist, and with a communicator that has no MPI. Kokkos is not running.
  std::function<Description(const Communicator&)> describe_from_files;

private:
  std::function<Result(const Context&)> work_;
  OnSignal on_signal_;
};

}  // namespace squall
