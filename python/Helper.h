//===- Helper.h - A thread that waits in place of Python --------*- C++ -*-===//

#ifndef VYRE_PYTHON_HELPER_H
#define VYRE_PYTHON_HELPER_H

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <functional>
#include <memory>
#include <thread>
#include <utility>

namespace vyre::python {

/// Runs one job at a time for the thread that owns it. If it is destroyed
/// first, the job goes on unseen.
class Helper {
public:
  Helper() {
    std::thread([shared = shared] { shared->serve(); }).detach();
  }
  Helper(const Helper &) = delete;
  ~Helper() { shared->signal(shared->isDismissed, true); }

  void start(std::function<void()> job) {
    shared->job = std::move(job);
    shared->signal(shared->isBusy, true);
  }
  /// Says whether the job has ended.
  bool waitFor(std::chrono::milliseconds time) {
    return shared->waitFor(time, [&] { return !shared->isBusy; });
  }

private:
  struct Shared {
    void signal(std::atomic<bool> &flag, bool value) {
      std::lock_guard lock(mutex);
      flag = value;
      changed.notify_all();
    }
    /// It polls first, since waking a thread takes longer than most jobs do.
    template <typename Condition>
    bool waitFor(std::chrono::milliseconds time, Condition holds) {
      using Clock = std::chrono::steady_clock;
      for (auto end = Clock::now() + std::chrono::milliseconds(2);
           Clock::now() < end; std::this_thread::yield())
        if (holds())
          return true;
      std::unique_lock lock(mutex);
      return changed.wait_for(lock, time, holds);
    }
    void serve() {
      while (isBusy || !isDismissed) {
        waitFor(std::chrono::hours(1), [&] { return isBusy || isDismissed; });
        if (!isBusy)
          continue;
        std::exchange(job, nullptr)();
        signal(isBusy, false);
      }
    }

    std::mutex mutex;
    std::condition_variable changed;
    std::atomic<bool> isBusy = false, isDismissed = false;
    std::function<void()> job;
  };

  std::shared_ptr<Shared> shared = std::make_shared<Shared>();
};

} // namespace vyre::python

#endif // VYRE_PYTHON_HELPER_H
