//===- Context.cpp - A logical device and its objects' lifetimes ----------===//

#include "Context.h"

using namespace vyre::rt;

Context::~Context() {
  std::lock_guard lock(mutex);
  if (isStalled()) {
    // Destroying the device or its instance would wait for the stalled work, so
    // both are leaked.
    new std::shared_ptr<Instance>(physical->instance);
    return;
  }
  if (isOwned)
    vk.vkDestroyDevice(device, nullptr);
}

bool Context::isStalled() {
  std::erase_if(stalls, [&](VkFence fence) {
    VkResult result = vk.vkGetFenceStatus(device, fence);
    isLost |= result == VK_ERROR_DEVICE_LOST;
    return result == VK_SUCCESS || isLost;
  });
  if (!stalls.empty())
    return true;
  for (const auto &destroy : std::exchange(retired, {}))
    destroy();
  return false;
}

void Context::stallOn(VkFence fence, VkResult cause) {
  std::lock_guard lock(mutex);
  if (stalls.empty())
    stallCause = cause;
  stalls.push_back(fence);
}

void Context::markLost() {
  std::lock_guard lock(mutex);
  isLost = true;
}

Status Context::checkUsable() {
  std::lock_guard lock(mutex);
  if (isStalled()) {
    if (stallCause != VK_TIMEOUT)
      return checkVk(stallCause, "finish earlier work");
    return fail(VYRE_TIMED_OUT,
                "the device is still busy with work that timed out");
  }
  if (isLost)
    return fail(VYRE_DEVICE_LOST, "the device was lost; open it again");
  return {};
}
