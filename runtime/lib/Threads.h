//===- Threads.h - Host work that several cores share -----------*- C++ -*-===//

#ifndef VYRE_RUNTIME_LIB_THREADS_H
#define VYRE_RUNTIME_LIB_THREADS_H

#include "Support.h"

#include <future>

namespace vyre::rt {

/// Calls `work` on up to `wanted` threads, this one among them, and gives the
/// first failure.
inline Status runOnThreads(uint64_t wanted,
                           const std::function<Status()> &work) {
  static const uint64_t maxThreads =
      std::min(std::thread::hardware_concurrency(), 12U);
  std::vector<std::future<Status>> helpers;
  while (helpers.size() + 1 < std::min(wanted, maxThreads))
    helpers.push_back(std::async(std::launch::async, work));
  Status first = work();
  for (std::future<Status> &helper : helpers)
    if (Status status = helper.get(); first.ok())
      first = std::move(status);
  return first;
}

} // namespace vyre::rt

#endif // VYRE_RUNTIME_LIB_THREADS_H
