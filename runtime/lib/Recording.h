//===- Recording.h - A run in a lent command buffer -------------*- C++ -*-===//

#ifndef VYRE_RUNTIME_LIB_RECORDING_H
#define VYRE_RUNTIME_LIB_RECORDING_H

#include "Call.h"

namespace vyre::rt {

class Recording {
public:
  /// `results` are as large as their capacities.
  Recording(const Call &call, std::shared_ptr<Executor> executor,
            std::vector<Buffer> results);

  Status record(VkCommandBuffer commands);
  Status finish();
  StatusOr<Buffer> getResult(std::string_view result) const;

private:
  /// A copy, which keeps the device, the pipelines and the arguments alive.
  Call call;
  std::shared_ptr<Executor> executor;
  std::vector<Buffer> results;
  DescriptorPools descriptors;
  bool isFinished = false;
};

} // namespace vyre::rt

#endif // VYRE_RUNTIME_LIB_RECORDING_H
