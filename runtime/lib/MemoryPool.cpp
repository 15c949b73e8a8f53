//===- MemoryPool.cpp - Buffers cut from large blocks of memory -----------===//
//
// A driver takes from 0.5 to 50 ms over an allocation, and may allow only
// 4,096. So a block is one allocation with one VkBuffer, and a buffer is the
// range of a block that fits it best. A range that is freed while queued work
// uses it is *busy*: later work may have it at once, but the host only when
// that work ends.
//
//===----------------------------------------------------------------------===//

#include "MemoryPool.h"

#include <bit>

using namespace vyre::rt;

namespace {
/// Small buffers stay out of large blocks, which they would keep from being
/// freed.
struct SizeClass {
  uint64_t maxRequest, maxBlock;
};
} // namespace

constexpr std::array<SizeClass, 3> sizeClasses = {
    {{1 << 20, 16 << 20}, {64 << 20, 256 << 20}, {UINT64_MAX, 0}}};
constexpr uint64_t minBlockBytes = 1 << 20;
/// Buffers then start on a cache line, and share none.
constexpr uint64_t minAlignment = 256;
constexpr std::chrono::seconds maxIdleTime(5);

static unsigned getShelf(Placement placement, uint64_t size) {
  unsigned shelf = 0;
  while (size > sizeClasses[shelf].maxRequest)
    ++shelf;
  return placement == Placement::Host ? shelf + sizeClasses.size() : shelf;
}

Allocation::~Allocation() {
  if (pool)
    pool->release(*this);
}

//===----------------------------------------------------------------------===//
// Ranges
//===----------------------------------------------------------------------===//

void MemoryPool::removeGap(const Cut &gap) {
  blocks.at(gap.block).gaps.erase(gap.offset);
  gaps.erase(gap);
}

void MemoryPool::addGap(Cut gap) {
  Block &block = blocks.at(gap.block);
  auto join = [&](std::pair<uint64_t, uint64_t> neighbour) {
    auto [offset, size] = neighbour;
    if (offset + size != gap.offset && gap.offset + gap.size != offset)
      return;
    removeGap({gap.shelf, size, gap.block, offset});
    gap.offset = std::min(gap.offset, offset);
    gap.size += size;
  };
  if (auto next = block.gaps.upper_bound(gap.offset); next != block.gaps.end())
    join(*next);
  if (auto next = block.gaps.upper_bound(gap.offset);
      next != block.gaps.begin())
    join(*std::prev(next));
  block.gaps[gap.offset] = gap.size;
  gaps.insert(gap);
  if (gap.size == block.region.size)
    block.lastFreed = Clock::now();
}

void MemoryPool::release(const Allocation &allocation) {
  std::lock_guard lock(mutex);
  if (queue.hasEnded(allocation.lastUse))
    return addGap(allocation.cut);
  busy[allocation.cut] = allocation.lastUse;
  earliestBusy = std::min(earliestBusy, allocation.lastUse);
}

void MemoryPool::reclaim() {
  if (!queue.hasEnded(earliestBusy))
    return;
  earliestBusy = UINT64_MAX;
  std::erase_if(busy, [&](const std::pair<const Cut, Serial> &range) {
    bool hasEnded = queue.hasEnded(range.second);
    if (hasEnded)
      addGap(range.first);
    else
      earliestBusy = std::min(earliestBusy, range.second);
    return hasEnded;
  });
}

bool MemoryPool::take(Allocation &allocation, Reuse reuse) {
  reclaim();
  Cut &cut = allocation.cut;
  auto gap = gaps.lower_bound(cut);
  auto held = reuse == Reuse::InOrder ? busy.lower_bound(cut) : busy.end();
  bool hasGap = gap != gaps.end() && gap->shelf == cut.shelf;
  bool takesHeld = held != busy.end() && held->first.shelf == cut.shelf &&
                   (!hasGap || held->first.size <= gap->size);
  if (!hasGap && !takesHeld)
    return false;

  Cut whole = takesHeld ? held->first : *gap;
  Cut rest{whole.shelf, whole.size - cut.size, whole.block,
           whole.offset + cut.size};
  if (takesHeld) {
    allocation.lastUse = held->second;
    if (rest.size)
      busy[rest] = allocation.lastUse;
    busy.erase(held);
  } else {
    removeGap(whole);
    if (rest.size)
      addGap(rest);
  }
  cut.block = whole.block;
  cut.offset = whole.offset;
  allocation.region =
      blocks.at(cut.block).region.getSlice(cut.offset, allocation.region.size);
  allocation.pool = this;
  return true;
}

std::optional<Serial> MemoryPool::findBacklog(const Cut &request) const {
  uint64_t bytes = 0;
  Serial earliest = UINT64_MAX;
  for (const auto &[cut, serial] : busy) {
    if (cut.shelf != request.shelf)
      continue;
    bytes += cut.size;
    earliest = std::min(earliest, serial);
  }
  if (bytes < 2 * chooseBlockSize(request))
    return std::nullopt;
  return earliest;
}

//===----------------------------------------------------------------------===//
// Blocks
//===----------------------------------------------------------------------===//

uint64_t MemoryPool::chooseBlockSize(const Cut &request) const {
  // Each block doubles its shelf, since a driver takes longer over a large one.
  uint64_t total = 0;
  for (const auto &[id, block] : blocks)
    total += block.shelf == request.shelf ? block.region.size : 0;
  uint64_t maxBlock = sizeClasses[request.shelf % sizeClasses.size()].maxBlock;
  // Rounding up to an eighth of a power of two lets inputs of nearly the same
  // length use the same block.
  uint64_t size =
      std::max({minBlockBytes, std::min(total, maxBlock),
                roundUp(request.size, std::bit_floor(request.size) / 8)});
  uint64_t limit = std::bit_floor(context.physical->info.maxBufferBytes);
  return std::max(request.size, std::min(size, limit));
}

bool MemoryPool::fitsBudget(uint32_t heap, uint64_t size) const {
  uint64_t own = 0;
  for (const auto &[id, block] : blocks)
    own += block.heap == heap ? block.region.size : 0;
  auto [budget, usage] = context.physical->getBudget(heap);
  return std::max(own, usage) + size <= budget;
}

/// Vulkan lists the memory types with fewer properties first, and guarantees
/// both a device-local and a coherent one for every buffer.
static uint32_t chooseMemoryType(const PhysicalDevice &device, uint32_t allowed,
                                 bool isOnHost) {
  constexpr VkMemoryPropertyFlags coherent =
      VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT |
      VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
  VkMemoryPropertyFlags needed =
      isOnHost ? coherent : VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT;
  VkMemoryPropertyFlags wanted = needed;
  if (isOnHost || device.info.hasUnifiedMemory)
    wanted |= PhysicalDevice::fastForHost;
  for (VkMemoryPropertyFlags flags : {wanted, needed})
    for (uint32_t i = 0; i < device.memory.memoryTypeCount; ++i)
      if ((allowed >> i & 1) &&
          (device.memory.memoryTypes[i].propertyFlags & flags) == flags)
        return i;
  return std::countr_zero(allowed);
}

Status MemoryPool::addBlock(unsigned shelf, uint64_t size, bool heedsBudget) {
  const DeviceFunctions &vk = context.vk;
  const PhysicalDevice &device = *context.physical;
  std::string action = concat("allocate ", size, " bytes");
  if (blocks.size() >= device.limits.maxMemoryAllocationCount)
    return checkVk(VK_ERROR_TOO_MANY_OBJECTS, action);
  Block block;
  block.shelf = shelf;

  auto info =
      makeStruct<VkBufferCreateInfo>(VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO);
  info.size = size;
  info.usage =
      VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT |
      VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT |
      VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT;
  uint32_t families[] = {device.queueFamily, device.transferFamily.value_or(0)};
  if (device.transferFamily) {
    info.sharingMode = VK_SHARING_MODE_CONCURRENT;
    info.queueFamilyIndexCount = std::size(families);
    info.pQueueFamilyIndices = families;
  }
  VYRE_ASSIGN(block.buffer,
              createOwned<VkBuffer>(context, vk.vkCreateBuffer,
                                    vk.vkDestroyBuffer, info, action));

  VkMemoryRequirements needs;
  vk.vkGetBufferMemoryRequirements(context.device, block.buffer.get(), &needs);
  auto request =
      makeStruct<VkMemoryAllocateInfo>(VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO);
  request.allocationSize = needs.size;
  bool isOnHost = shelf >= sizeClasses.size();
  request.memoryTypeIndex =
      chooseMemoryType(device, needs.memoryTypeBits, isOnHost);
  const VkMemoryType &type = device.memory.memoryTypes[request.memoryTypeIndex];
  block.heap = type.heapIndex;
  // Asking for more than the whole heap is invalid usage, not just a failure.
  if (needs.size > device.memory.memoryHeaps[block.heap].size ||
      (heedsBudget && !fitsBudget(block.heap, needs.size)))
    return checkVk(VK_ERROR_OUT_OF_DEVICE_MEMORY, action);
  VYRE_ASSIGN(block.memory,
              createOwned<VkDeviceMemory>(context, vk.vkAllocateMemory,
                                          vk.vkFreeMemory, request, action));
  VYRE_TRY(checkVk(vk.vkBindBufferMemory(context.device, block.buffer.get(),
                                         block.memory.get(), 0),
                   action));

  void *mapping = nullptr;
  if (isOnHost || (device.info.hasUnifiedMemory &&
                   !(~type.propertyFlags & PhysicalDevice::fastForHost)))
    VYRE_TRY(checkVk(vk.vkMapMemory(context.device, block.memory.get(), 0,
                                    VK_WHOLE_SIZE, 0, &mapping),
                     action));
  block.region = {.buffer = block.buffer.get(),
                  .size = size,
                  .usage = info.usage,
                  .memory = block.memory.get(),
                  .mapping = static_cast<uint8_t *>(mapping)};
  blocks.emplace(nextBlock, std::move(block));
  addGap({shelf, size, nextBlock++, 0});
  return {};
}

void MemoryPool::freeEmptyBlocks(
    const std::function<bool(const Block &)> &isChosen) {
  reclaim();
  std::erase_if(blocks, [&](const auto &item) {
    const auto &[id, block] = item;
    Cut whole{block.shelf, block.region.size, id, 0};
    return gaps.contains(whole) && isChosen(block) && gaps.erase(whole);
  });
}

void MemoryPool::freeIdleBlocks() {
  Clock::time_point now = Clock::now();
  if (now - lastSwept < std::chrono::seconds(1))
    return;
  lastSwept = now;
  freeEmptyBlocks([&](const Block &block) {
    return now - block.lastFreed > maxIdleTime || !fitsBudget(block.heap, 0);
  });
}

void MemoryPool::trim() {
  std::lock_guard lock(mutex);
  freeEmptyBlocks([](const Block &) { return true; });
}

StatusOr<std::shared_ptr<Allocation>>
MemoryPool::allocate(uint64_t size, Placement placement, Reuse reuse) {
  auto allocation = std::make_shared<Allocation>(Region{.size = size});
  Cut &request = allocation->cut;
  request.size =
      roundUp(getPaddedSize(size),
              std::max(minAlignment, context.physical->info.bufferAlignment));
  request.shelf = getShelf(placement, request.size);

  std::unique_lock lock(mutex);
  // The queue frees memory as work ends, so it is called without the lock.
  auto unlocked = [&](auto action) {
    lock.unlock();
    Status status = action();
    lock.lock();
    return status;
  };
  if (take(*allocation, reuse)) {
    freeIdleBlocks();
    return allocation;
  }
  VYRE_TRY(unlocked([&] { return queue.poll(); }));
  while (!take(*allocation, reuse)) {
    if (std::optional<Serial> backlog = findBacklog(request);
        backlog && reuse == Reuse::InOrder) {
      VYRE_TRY(unlocked([&] { return queue.wait(*backlog); }));
      continue;
    }
    uint64_t blockSize = chooseBlockSize(request);
    // These have proved too small.
    freeEmptyBlocks(
        [&](const Block &block) { return block.shelf == request.shelf; });
    Status status = addBlock(request.shelf, blockSize, /*heedsBudget=*/true);
    if (status.getCode() != VYRE_OUT_OF_MEMORY) {
      VYRE_TRY(status);
      continue;
    }
    VYRE_TRY(unlocked([&] { return queue.finish(); }));
    if (take(*allocation, reuse))
      break;
    // A budget is an estimate, so the driver has the last word.
    freeEmptyBlocks([](const Block &) { return true; });
    VYRE_TRY(addBlock(request.shelf, request.size, /*heedsBudget=*/false));
  }
  return allocation;
}
