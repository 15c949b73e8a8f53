//===- BareLaunch.h - A launch by Vulkan alone ------------------*- C++ -*-===//

#ifndef VYRE_TOOLS_VYRE_BENCH_BARELAUNCH_H
#define VYRE_TOOLS_VYRE_BENCH_BARELAUNCH_H

#include "vyre/cxx/Runtime.h"

namespace vyre::bench {

/// The least that a Vulkan program can do to run one workgroup after another.
/// Its descriptors are written once.
class BareLaunch {
public:
  /// Takes the bundle's first kernel. The arguments must outlive the launch.
  static runtime::StatusOr<std::unique_ptr<BareLaunch>>
  create(const runtime::Device &device, const runtime::Bundle &bundle,
         std::span<const runtime::Buffer> buffers,
         std::span<const uint32_t> constants);
  virtual ~BareLaunch() = default;

  virtual runtime::Status record(bool isReused) = 0;
  virtual runtime::Status submitAndWait() = 0;
};

} // namespace vyre::bench

#endif // VYRE_TOOLS_VYRE_BENCH_BARELAUNCH_H
