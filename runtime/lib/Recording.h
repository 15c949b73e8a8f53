//===- Recording.h - A run in a lent command buffer -------------*- C++ -*-===//

#ifndef VYRE_RUNTIME_LIB_RECORDING_H
#define VYRE_RUNTIME_LIB_RECORDING_H

#include "Call.h"

namespace vyre::rt {

class Recording {
public:
  /// `results` are as large as their capacities.
  Recording(const Call &call, Expressions values, std::vector<Buffer> results,
            VkCommandBuffer commands);

  /// The argument is that of Executor::run. Needs the device's lock.
  Status record(std::vector<Region> initialRegions);
  Status finish();
  StatusOr<Buffer> getResult(std::string_view result) const;

private:
  /// A copy, which keeps the device, the pipelines and the arguments alive.
  Call call;
  Expressions values;
  std::vector<Buffer> wholeResults;
  std::optional<std::vector<Buffer>> results;
  Workspace workspace;
  RunStatistics statistics;
  Executor executor;
};

} // namespace vyre::rt

#endif // VYRE_RUNTIME_LIB_RECORDING_H
