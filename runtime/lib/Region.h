//===- Region.h - A range of a VkBuffer -------------------------*- C++ -*-===//

#ifndef VYRE_RUNTIME_LIB_REGION_H
#define VYRE_RUNTIME_LIB_REGION_H

#include "Format.h"
#include "Vulkan.h"

namespace vyre::rt {

constexpr uint64_t roundUp(uint64_t size, uint64_t step) {
  return (size + step - 1) / step * step;
}

/// The range that is bound for a buffer of `size` bytes.
constexpr uint64_t getPaddedSize(uint64_t size) {
  return roundUp(std::max<uint64_t>(size, 1), format::bufferPadding);
}

/// `size` bytes of a VkBuffer, followed by their padding.
struct Region {
  VkBuffer buffer = VK_NULL_HANDLE;
  uint64_t offset = 0;
  uint64_t size = 0;
  VkBufferUsageFlags usage = 0;
  /// Where `buffer` is bound, if that is known.
  VkDeviceMemory memory = VK_NULL_HANDLE;
  uint64_t memoryOffset = 0;
  /// The first byte, if the host can reach it.
  uint8_t *mapping = nullptr;

  Region getSlice(uint64_t start, uint64_t bytes) const {
    Region slice = *this;
    slice.offset += start;
    slice.size = bytes;
    slice.mapping = mapping ? mapping + start : nullptr;
    return slice;
  }
  Region getPrefix(uint64_t bytes) const { return getSlice(0, bytes); }
  bool startsAt(const Region &other) const {
    return buffer == other.buffer && offset == other.offset;
  }
  /// An empty region overlaps nothing.
  bool overlaps(const Region &other, bool countsPadding = true) const;
};

} // namespace vyre::rt

#endif // VYRE_RUNTIME_LIB_REGION_H
