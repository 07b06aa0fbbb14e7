#pragma once

#include <chrono>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>

namespace squall::accept {

/// A thread that calls a function again and again, with a pause before each call, while it exists.
class Ticker {
public:
  Ticker(double pause_seconds, const std::function<void()>& tick)
      : thread_([this, tick, pause = std::chrono::duration<double>(pause_seconds)] {
          std::unique_lock lock(mutex_);
          while (!wake_.wait_for(lock, pause, [&] { return done_; })) tick();
        }) {}
  Ticker(const Ticker&) = delete;
  Ticker& operator=(const Ticker&) = delete;

  ~Ticker() {
    {
      const std::scoped_lock lock(mutex_);
      done_ = true;
    }
    wake_.notify_all();
    thread_.join();
  }

private:
  std::mutex mutex_;
  std::condition_variable wake_;
  bool done_ = false;
  std::thread thread_;
};

}  // namespace squall::accept
