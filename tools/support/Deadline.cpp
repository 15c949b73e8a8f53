//===- Deadline.cpp - A limit on the whole of a run -----------------------===//

#include "Deadline.h"

#include "Tool.h"
#include "llvm/Support/Format.h"

#include <algorithm>
#include <atomic>
#include <csignal>
#include <sys/time.h>
#include <unistd.h>

using namespace vyre;

namespace {
/// The signal may arrive on any thread, so it races with `cancelDeadline`.
enum class Timer { Off, Running, Expired };
} // namespace

static std::atomic timer = Timer::Off;
static char timeoutMessage[96];
constexpr int64_t microsecondsPerSecond = 1'000'000;

static void expire(int) {
  if (Timer was = Timer::Running;
      timer.compare_exchange_strong(was, Timer::Expired))
    tools::exitAtOnce(timeoutMessage);
}

static void maskAlarm(int how) {
  sigset_t alarm;
  sigemptyset(&alarm);
  sigaddset(&alarm, SIGALRM);
  pthread_sigmask(how, &alarm, nullptr);
}

void tools::setDeadline(double seconds, double grace) {
  constexpr double longest = 1e8;
  llvm::format("timed out after %g s; --timeout sets the limit", seconds)
      .snprint(timeoutMessage, sizeof(timeoutMessage));
  auto microseconds = std::max<int64_t>(
      std::min(seconds + grace, longest) * microsecondsPerSecond, 1);
  itimerval once = {{},
                    {microseconds / microsecondsPerSecond,
                     microseconds % microsecondsPerSecond}};
  itimerval inherited = {};
  getitimer(ITIMER_REAL, &inherited);
  timer = Timer::Running;
  std::signal(SIGALRM, expire);
  if (!timerisset(&inherited.it_value))
    setitimer(ITIMER_REAL, &once, nullptr);
  maskAlarm(SIG_UNBLOCK);
}

void tools::handOverDeadline() { maskAlarm(SIG_BLOCK); }

void tools::cancelDeadline() {
  // Once it has expired, another thread is ending the process.
  if (timer.exchange(Timer::Off) == Timer::Expired)
    while (true)
      pause();
}
