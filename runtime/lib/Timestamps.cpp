//===- Timestamps.cpp - The device's clock --------------------------------===//

#include "Timestamps.h"

using namespace vyre::rt;

Status Timestamps::initialize() {
  if (!context.physical->info.hasTimestamps)
    return {};
  auto info = makeStruct<VkQueryPoolCreateInfo>(
      VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO);
  info.queryType = VK_QUERY_TYPE_TIMESTAMP;
  info.queryCount = capacity;
  VYRE_ASSIGN(pool,
              createOwned<VkQueryPool>(context, context.vk.vkCreateQueryPool,
                                       context.vk.vkDestroyQueryPool, info,
                                       "create a query pool"));
  return {};
}

void Timestamps::reset(VkCommandBuffer commands, uint32_t count) {
  ticks.clear();
  if (pool.get())
    context.vk.vkCmdResetQueryPool(commands, pool.get(), 0, count);
}

uint32_t Timestamps::record(VkCommandBuffer commands) {
  assert(size() < capacity && "the submission should have been split");
  if (pool.get())
    context.vk.vkCmdWriteTimestamp(
        commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, pool.get(), size());
  ticks.push_back(0);
  return size() - 1;
}

Status Timestamps::fetch() {
  if (!pool.get())
    return {};
  VkResult result = context.vk.vkGetQueryPoolResults(
      context.device, pool.get(), 0, size(), size() * sizeof(uint64_t),
      ticks.data(), sizeof(uint64_t), VK_QUERY_RESULT_64_BIT);
  if (result == VK_ERROR_DEVICE_LOST)
    context.markLost();
  return checkVk(result, "read the timestamps");
}

double Timestamps::getSecondsBetween(uint32_t first, uint32_t second) const {
  uint64_t elapsed = ticks[second] - ticks[first];
  if (uint32_t bits = context.physical->timestampBits; bits < 64)
    elapsed &= (uint64_t{1} << bits) - 1;
  return 1e-9 * elapsed * context.physical->limits.timestampPeriod;
}
