//===- Timestamps.cpp - The device's clock --------------------------------===//

#include "Timestamps.h"

using namespace vyre::rt;

StatusOr<QueryPools::Pool> QueryPools::take() {
  if (!context.physical->info.hasTimestamps)
    return Pool();
  std::lock_guard lock(mutex);
  for (const Pool &pool : pools)
    if (pool.use_count() == 1)
      return pool;
  auto info = makeStruct<VkQueryPoolCreateInfo>(
      VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO);
  info.queryType = VK_QUERY_TYPE_TIMESTAMP;
  info.queryCount = Timestamps::capacity;
  VYRE_ASSIGN(auto pool,
              createOwned<VkQueryPool>(context, context.vk.vkCreateQueryPool,
                                       context.vk.vkDestroyQueryPool, info,
                                       "create a query pool"));
  return pools.emplace_back(
      std::make_shared<Owned<VkQueryPool>>(std::move(pool)));
}

void Timestamps::reset(Commands &commands, uint32_t count) {
  ticks.clear();
  if (pool)
    commands.resetQueries(pool->get(), count);
}

uint32_t Timestamps::record(Commands &commands) {
  assert(size() < capacity && "the submission should have been split");
  if (pool)
    commands.writeTimestamp(pool->get(), size());
  ticks.push_back(0);
  return size() - 1;
}

Status Timestamps::fetch() {
  if (!pool)
    return {};
  VkResult result = context.vk.vkGetQueryPoolResults(
      context.device, pool->get(), 0, size(), size() * sizeof(uint64_t),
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
