//===- Workspace.h - What a run needs beside its arguments ------*- C++ -*-===//

#ifndef VYRE_RUNTIME_LIB_WORKSPACE_H
#define VYRE_RUNTIME_LIB_WORKSPACE_H

#include "DescriptorPools.h"
#include "ScratchPool.h"

namespace vyre::rt {

/// A device has one for its own runs, and each recording has another.
class Workspace {
public:
  /// The words that one submission can bring back to the host.
  static constexpr uint32_t readbackWords = 256;

  explicit Workspace(Context &context) : context(context) {}

  Status initialize() {
    VYRE_ASSIGN(readback,
                Allocation::create(context, readbackWords * sizeof(uint32_t),
                                   Allocation::Place::Host));
    return {};
  }

  Context &context;
  ScratchPool scratch{context};
  DescriptorPools descriptors{context};
  Allocation readback;
  /// The host's copy of the log, once a run has had one.
  Allocation log;
};

} // namespace vyre::rt

#endif // VYRE_RUNTIME_LIB_WORKSPACE_H
