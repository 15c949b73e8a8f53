//===- Timing.cpp - Medians of repeated runs ------------------------------===//

#include "Timing.h"

#include <chrono>

using namespace llvm;
using namespace vyre;
using Clock = std::chrono::steady_clock;

static double warmUpSeconds = 0.3;
static size_t maxSamples = 101;

void bench::sampleOnlyOnce() {
  warmUpSeconds = 0;
  maxSamples = 1;
}

static double getSecondsSince(Clock::time_point start) {
  return std::chrono::duration<double>(Clock::now() - start).count();
}

Error bench::warmUp(function_ref<Error()> run, double share) {
  for (Clock::time_point start = Clock::now();
       getSecondsSince(start) < share * warmUpSeconds;)
    if (Error error = run())
      return error;
  return Error::success();
}

Expected<double> bench::getMedian(function_ref<Expected<double>()> sample,
                                  double samplingSeconds) {
  std::vector<double> times;
  Clock::time_point start = Clock::now();
  while (times.empty() || (times.size() < maxSamples &&
                           getSecondsSince(start) < samplingSeconds))
    if (Error error = sample().moveInto(times.emplace_back()))
      return error;
  llvm::sort(times);
  return times[times.size() / 2];
}

Expected<double> bench::measureOnHost(function_ref<Error()> run,
                                      double samplingSeconds) {
  return getMedian(
      [&]() -> Expected<double> {
        Clock::time_point start = Clock::now();
        if (Error error = run())
          return error;
        return getSecondsSince(start);
      },
      samplingSeconds);
}
