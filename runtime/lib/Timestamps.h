//===- Timestamps.h - The device's clock ------------------------*- C++ -*-===//

#ifndef VYRE_RUNTIME_LIB_TIMESTAMPS_H
#define VYRE_RUNTIME_LIB_TIMESTAMPS_H

#include "Context.h"

namespace vyre::rt {

/// The timestamps of one submission. On a device with no clock all are 0.
class Timestamps {
public:
  static constexpr uint32_t capacity = 2048;

  explicit Timestamps(Context &context) : context(context) {}
  Status initialize();

  /// Starts a submission that will take at most `count` timestamps.
  void reset(VkCommandBuffer commands, uint32_t count);
  /// Records a timestamp for when all earlier commands have ended, and returns
  /// its index.
  uint32_t record(VkCommandBuffer commands);
  uint32_t size() const { return ticks.size(); }

  /// Reads the timestamps, once the submission has ended.
  Status fetch();
  double getSecondsBetween(uint32_t first, uint32_t second) const;

private:
  Context &context;
  Owned<VkQueryPool> pool;
  std::vector<uint64_t> ticks;
};

} // namespace vyre::rt

#endif // VYRE_RUNTIME_LIB_TIMESTAMPS_H
