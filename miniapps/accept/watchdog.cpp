#include <accept/watchdog.hpp>

#include <squall/timer/timer.hpp>

namespace squall::accept {

Watchdog::Watchdog(const Communicator& comm, double seconds, Alarm alarm)
    : comm_(comm.split(0)),
      seconds_(seconds),
      alarm_(std::move(alarm)),
      thread_([this] { watch(); }) {}

Watchdog::~Watchdog() {
  {
    const std::scoped_lock lock(mutex_);
    done_ = true;
  }
  wake_.notify_all();
  thread_.join();
}

void Watchdog::note_progress(const char* work, bool alone) {
  const std::scoped_lock lock(mutex_);
  work_ = work;
  alone_ = alone;
  ++progress_;
  wake_.notify_all();
}

void Watchdog::watch() {
  // Rank 0 times out first, since it alone can write the report.
  const std::chrono::duration<double> timeout(comm_.is_root() ? seconds_ + 2 : 2 * seconds_ + 5);
  std::unique_lock lock(mutex_);
  while (!done_) {
    const std::uint64_t seen = progress_;
    if (wake_.wait_for(lock, timeout, [&] { return done_ || progress_ != seen; })) continue;
    alarm_(alone_ ? std::vector{comm_.rank()} : std::vector<int>{},
           text("no progress in \"", work_, "\" for ", seconds_, " s"));
  }
}

void Watchdog::report_progress(const char* next, bool alone) {
  const char* const work = work_;
  note_progress("waiting for rank 0", false);
  if (comm_.is_root()) {
    std::vector<MPI_Request> requests(comm_.size(), MPI_REQUEST_NULL);
    for (int rank = 1; rank < comm_.size(); ++rank)
      MPI_Irecv(nullptr, 0, MPI_BYTE, rank, 0, comm_.get(), &requests[rank]);
    const Stopwatch waiting;
    std::vector<int> late;
    for (int rank = 1; rank < comm_.size(); ++rank) {
      int arrived = 0;
      while (MPI_Test(&requests[rank], &arrived, MPI_STATUS_IGNORE) == MPI_SUCCESS &&
             arrived == 0 && waiting.seconds() < seconds_) {
        std::this_thread::yield();
      }
      if (arrived == 0) late.push_back(rank);
    }
    if (!late.empty()) alarm_(late, text("no progress in \"", work, "\" for ", seconds_, " s"));
  } else {
    check_mpi(MPI_Send(nullptr, 0, MPI_BYTE, 0, 0, comm_.get()), "MPI_Send");
  }
  comm_.barrier();
  note_progress(next, alone);
}

}  // namespace squall::accept
