//===- FaultyDriver.h - A driver that fails on demand -----------*- C++ -*-===//
//
// The runtime adopts a real device through entry points that count its calls
// and its objects, and give the results that a test asks for.
//
//===----------------------------------------------------------------------===//

#ifndef VYRE_TEST_RUNTIME_FAULTYDRIVER_H
#define VYRE_TEST_RUNTIME_FAULTYDRIVER_H

#include "Application.h"

namespace vyre::test {

/// What the driver should do, and what it has been asked.
struct Faults {
  /// The result of this many more calls is the real driver's.
  uint64_t soundCalls = UINT64_MAX;
  /// What goes wrong after those. Every call can run out of memory, but only
  /// some can report a lost device or a time-out.
  VkResult result = VK_SUCCESS;
  /// How many of the calls that can report it do.
  uint64_t failures = UINT64_MAX;
  /// If not empty, no other function fails.
  std::string_view onlyIn = {};

  /// The last function that failed.
  std::string_view failed = {};
  unsigned allocations = 0, frees = 0, recordings = 0, submissions = 0,
           copies = 0;
  uint64_t allocatedBytes = 0;
  /// Objects made, less those destroyed.
  int liveObjects = 0;

  void start(VkResult fault, uint64_t after = 0, uint64_t count = UINT64_MAX) {
    result = fault;
    soundCalls = after;
    failures = count;
    failed = {};
  }
  void stop() { soundCalls = UINT64_MAX; }
};

extern Faults faults;

PFN_vkVoidFunction lookUpFaulty(VkInstance instance, const char *name);

/// How a device should seem to the runtime.
struct Disguise {
  bool hasUnifiedMemory = false;
  uint32_t maxAllocations = 4096;
  /// If not 0, the budget of each heap.
  uint64_t budget = 0;
};

/// The application's device behind the faulty driver. Unlike one that is
/// adopted, the runtime has its queue to itself.
Device openFaulty(const Application &app, const Disguise &disguise = {});

} // namespace vyre::test

#endif // VYRE_TEST_RUNTIME_FAULTYDRIVER_H
