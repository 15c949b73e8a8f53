//===- Event.h - The end of queued work -------------------------*- C++ -*-===//

#ifndef VYRE_RUNTIME_LIB_EVENT_H
#define VYRE_RUNTIME_LIB_EVENT_H

#include "Access.h"
#include "Device.h"

namespace vyre::rt {

struct Event {
  /// Gives the work's failure, if it had one.
  Status wait() const {
    VYRE_TRY(device->queue.wait(serial));
    return verdict ? verdict->status : Status();
  }
  /// Whether `wait` would return at once.
  bool isDone() const {
    Queue &queue = device->queue;
    return queue.hasEnded(serial) || !queue.start(serial).ok() ||
           !queue.poll().ok() || queue.hasEnded(serial);
  }

  std::shared_ptr<Device> device;
  Serial serial = 0;
  /// Null if the work cannot fail by itself.
  std::shared_ptr<const Verdict> verdict = nullptr;
};

} // namespace vyre::rt

#endif // VYRE_RUNTIME_LIB_EVENT_H
