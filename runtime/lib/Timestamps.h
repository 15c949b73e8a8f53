//===- Timestamps.h - The device's clock ------------------------*- C++ -*-===//

#ifndef VYRE_RUNTIME_LIB_TIMESTAMPS_H
#define VYRE_RUNTIME_LIB_TIMESTAMPS_H

#include "Commands.h"

namespace vyre::rt {

/// Query pools, each of which serves one timed run at a time.
class QueryPools {
public:
  using Pool = std::shared_ptr<const Owned<VkQueryPool>>;

  explicit QueryPools(Context &context) : context(context) {}
  /// Null on a device with no clock.
  StatusOr<Pool> take();

private:
  Context &context;
  std::mutex mutex;
  std::vector<Pool> pools;
};

/// The timestamps of one submission. On a device with no clock all are 0.
class Timestamps {
public:
  static constexpr uint32_t capacity = 2048;

  Timestamps(Context &context, QueryPools::Pool pool)
      : context(context), pool(std::move(pool)) {}

  /// Starts a submission that will take at most `count` timestamps.
  void reset(Commands &commands, uint32_t count);
  /// Records a timestamp for when all earlier commands have ended, and returns
  /// its index.
  uint32_t record(Commands &commands);
  uint32_t size() const { return ticks.size(); }

  /// Reads the timestamps, once the submission has ended.
  Status fetch();
  double getSecondsBetween(uint32_t first, uint32_t second) const;

private:
  Context &context;
  QueryPools::Pool pool;
  std::vector<uint64_t> ticks;
};

} // namespace vyre::rt

#endif // VYRE_RUNTIME_LIB_TIMESTAMPS_H
