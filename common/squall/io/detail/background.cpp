#include <squall/io/detail/background.hpp>

#include <squall/comm/detail/held_messages.hpp>
#include <squall/runtime/host_threads.hpp>

#include <csignal>
#include <utility>

namespace squall::detail {
namespace {

// These guard all the writers.
std::mutex writers_mutex;
std::condition_variable writers_changed;
std::size_t all_jobs = 0;

thread_local bool is_writer = false;

}  // namespace

bool BackgroundWriter::is_possible() {
  int level = MPI_THREAD_SINGLE;
  MPI_Query_thread(&level);
  return level == MPI_THREAD_MULTIPLE;
}

BackgroundWriter::BackgroundWriter(const Communicator& comm, const std::vector<int>& cores)
    : comm_(comm), ranks_(comm.split(0)), thread_([this, cores] {
        sigset_t signals;
        sigfillset(&signals);
        pthread_sigmask(SIG_BLOCK, &signals,
                        nullptr);  // A request to stop must not cut a write short.
        run_this_thread_on(cores);
        HeldMessages::leave_to_other_threads();
        is_writer = true;
        work();
      }) {}

BackgroundWriter::~BackgroundWriter() {
  {
    const std::scoped_lock lock(writers_mutex);
    is_ending_ = true;
  }
  writers_changed.notify_all();
  thread_.join();
}

void BackgroundWriter::work() {
  std::unique_lock lock(writers_mutex);
  while (true) {
    writers_changed.wait(lock, [&] { return is_ending_ || !jobs_.empty(); });
    if (jobs_.empty()) return;
    if (failure_.empty()) {
      const std::function<void()>& job = jobs_.front();
      lock.unlock();
      try {
        job();
        lock.lock();
      } catch (const std::exception& error) {
        lock.lock();
        failure_ = error.what();
        is_shared_ = dynamic_cast<const SharedError*>(&error) != nullptr;
      }
    }
    jobs_.pop_front();
    --all_jobs;
    writers_changed.notify_all();
  }
}

void BackgroundWriter::add(std::function<void()> job) {
  const std::scoped_lock lock(writers_mutex);
  jobs_.push_back(std::move(job));
  ++all_jobs;
  writers_changed.notify_all();
}

std::size_t BackgroundWriter::jobs() const {
  const std::scoped_lock lock(writers_mutex);
  return jobs_.size();
}

void BackgroundWriter::wait() const {
  std::unique_lock lock(writers_mutex);
  writers_changed.wait(lock, [&] { return jobs_.empty(); });
}

void BackgroundWriter::wait_for_all() {
  std::unique_lock lock(writers_mutex);
  writers_changed.wait(lock, [] { return is_writer || all_jobs == 0; });
}

void BackgroundWriter::finish() {
  wait();
  const std::scoped_lock lock(writers_mutex);
  if (failure_.empty()) return;
  const std::string failure = std::exchange(failure_, "");
  is_shared_ ? throw SharedError(failure) : throw Error(failure);
}

void BackgroundWriter::check() {
  std::unique_lock lock(writers_mutex);
  const bool has_failed = !failure_.empty();
  // The writers of the other ranks may be waiting for this one's, and would never finish.
  const bool is_alone = has_failed && !is_shared_;
  lock.unlock();
  if (is_alone || comm_.any(has_failed)) finish();
}

}  // namespace squall::detail
