//===- Staging.cpp - Transfers between the host and the device ------------===//

#include "Staging.h"

#include <bit>
#include <cstring>

using namespace vyre::rt;

static uint64_t countChunks(uint64_t size) {
  return (size + Staging::chunkBytes - 1) / Staging::chunkBytes;
}

template <typename Byte>
static std::span<Byte> getChunk(std::span<Byte> data, uint64_t index) {
  data = data.subspan(index * Staging::chunkBytes);
  return data.first(std::min<uint64_t>(data.size(), Staging::chunkBytes));
}

Status Staging::reserve(uint64_t size) {
  uint64_t needed =
      std::bit_ceil(std::clamp<uint64_t>(size, 64 << 10, chunkBytes));
  for (uint64_t i = 0; i < std::min(countChunks(size), buffers.size()); ++i) {
    if (buffers[i].getRegion().size >= needed)
      continue;
    VYRE_ASSIGN(buffers[i],
                Allocation::create(context, needed, Allocation::Place::Host));
  }
  return {};
}

Status Staging::upload(const Region &target, uint64_t offset,
                       std::span<const uint8_t> data,
                       const Deadline &deadline) {
  VYRE_TRY(reserve(data.size()));
  for (uint64_t i = 0; i < countChunks(data.size()); ++i) {
    unsigned frame = i % Queue::frameCount;
    std::span<const uint8_t> chunk = getChunk(data, i);
    VYRE_ASSIGN(VkCommandBuffer commands, queue.begin(frame, deadline));
    std::memcpy(buffers[frame].getMapping(), chunk.data(), chunk.size());
    VkBufferCopy copy{0, target.offset + offset + i * chunkBytes, chunk.size()};
    context.vk.vkCmdCopyBuffer(commands, buffers[frame].getRegion().buffer,
                               target.buffer, 1, &copy);
    VYRE_TRY(queue.submit(frame));
  }
  for (unsigned frame = 0; frame < Queue::frameCount; ++frame)
    VYRE_TRY(queue.wait(frame, deadline));
  return {};
}

Status Staging::download(const Region &source, uint64_t offset,
                         std::span<uint8_t> data, const Deadline &deadline) {
  auto request = [&](uint64_t i) -> Status {
    unsigned frame = i % Queue::frameCount;
    VYRE_ASSIGN(VkCommandBuffer commands, queue.begin(frame, deadline));
    VkBufferCopy copy{source.offset + offset + i * chunkBytes, 0,
                      getChunk(data, i).size()};
    context.vk.vkCmdCopyBuffer(commands, source.buffer,
                               buffers[frame].getRegion().buffer, 1, &copy);
    return queue.submit(frame);
  };

  VYRE_TRY(reserve(data.size()));
  uint64_t count = countChunks(data.size()), requested = 0;
  for (uint64_t i = 0; i < count; ++i) {
    while (requested < std::min(count, i + Queue::frameCount))
      VYRE_TRY(request(requested++));
    unsigned frame = i % Queue::frameCount;
    VYRE_TRY(queue.wait(frame, deadline));
    std::span<uint8_t> chunk = getChunk(data, i);
    std::memcpy(chunk.data(), buffers[frame].getMapping(), chunk.size());
  }
  return {};
}

Status Staging::copy(const Region &source, const Region &target,
                     const Deadline &deadline) {
  VYRE_ASSIGN(VkCommandBuffer commands, queue.begin(0, deadline));
  VkBufferCopy range{source.offset, target.offset, source.size};
  context.vk.vkCmdCopyBuffer(commands, source.buffer, target.buffer, 1, &range);
  VYRE_TRY(queue.submit(0));
  return queue.wait(0, deadline);
}

Status Staging::clear(const Region &target, const Deadline &deadline) {
  VYRE_ASSIGN(VkCommandBuffer commands, queue.begin(0, deadline));
  context.vk.vkCmdFillBuffer(commands, target.buffer, target.offset,
                             getPaddedSize(target.size), 0);
  VYRE_TRY(queue.submit(0));
  return queue.wait(0, deadline);
}
