//===- Packer.h - Launches with a pool or a spill ---------------*- C++ -*-===//

#ifndef VYRE_RUNTIME_LIB_PACKER_H
#define VYRE_RUNTIME_LIB_PACKER_H

#include "Recorder.h"

#include "Bundle_generated.h"

namespace vyre::rt {

/// Moves the arguments of a launch from their plain layout to the packed one
/// that the kernel has. The launches of one run share the memory for that.
class Packer {
public:
  Packer(Device &device, Workspace &workspace, Recorder &recorder)
      : device(device), workspace(workspace), recorder(recorder) {}

  /// Records what fills the pool and the spill, and binds them. It does nothing
  /// for a kernel that has neither.
  Status pack(const fb::Kernel &kernel, Launch &launch);
  /// After the launch, records the copies out of the pool.
  Status unpack();

private:
  /// Replaces `region` if it has fewer than `size` bytes.
  Status reserve(Region &region, uint64_t size);

  Device &device;
  Workspace &workspace;
  Recorder &recorder;
  Region pool, spill;
  std::vector<Recorder::Part> written;
};

} // namespace vyre::rt

#endif // VYRE_RUNTIME_LIB_PACKER_H
