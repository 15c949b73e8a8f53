//===- Queue.h - Recording and submitting command buffers -------*- C++ -*-===//

#ifndef VYRE_RUNTIME_LIB_QUEUE_H
#define VYRE_RUNTIME_LIB_QUEUE_H

#include "Context.h"

#include <array>

namespace vyre::rt {

/// A VkQueue with two frames, so that the host can prepare one submission while
/// the device works on another. Each submission sees all that the queue did
/// before, and its writes are visible to the host and to all later work.
class Queue {
public:
  static constexpr unsigned frameCount = 2;

  explicit Queue(Context &context) : context(context) {}
  Status initialize(VkQueue queue);
  VkQueue getHandle() const { return handle; }

  /// Waits for the frame's last submission and starts recording its next.
  StatusOr<VkCommandBuffer> begin(unsigned frame, const Deadline &deadline);
  Status submit(unsigned frame);
  Status wait(unsigned frame, const Deadline &deadline);

private:
  struct Frame {
    VkCommandBuffer commands = VK_NULL_HANDLE;
    Owned<VkFence> fence;
    bool isPending = false;
  };

  /// Like checkVk. On a failure the caller gives up waiting, so this also
  /// stalls the context until any work in flight has ended.
  Status check(VkResult result, std::string_view action);

  Context &context;
  VkQueue handle = VK_NULL_HANDLE;
  Owned<VkCommandPool> pool;
  std::array<Frame, frameCount> frames;
  unsigned latestFrame = 0;
};

/// Makes all writes by `source` stages available to `access` by `target`
/// stages.
void recordBarrier(const DeviceFunctions &vk, VkCommandBuffer commands,
                   VkPipelineStageFlags source, VkPipelineStageFlags target,
                   VkAccessFlags access);

/// Orders later commands after all earlier work.
void recordEntryBarrier(const DeviceFunctions &vk, VkCommandBuffer commands);
/// Orders all later work, and the host's reads, after earlier commands.
void recordExitBarrier(const DeviceFunctions &vk, VkCommandBuffer commands);

} // namespace vyre::rt

#endif // VYRE_RUNTIME_LIB_QUEUE_H
