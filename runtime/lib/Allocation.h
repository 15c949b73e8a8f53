//===- Allocation.h - Device memory and ranges of it ------------*- C++ -*-===//

#ifndef VYRE_RUNTIME_LIB_ALLOCATION_H
#define VYRE_RUNTIME_LIB_ALLOCATION_H

#include "Context.h"
#include "Format.h"

namespace vyre::rt {

/// The range that is bound for a buffer of `size` bytes.
constexpr uint64_t getPaddedSize(uint64_t size) {
  constexpr uint64_t padding = format::bufferPadding;
  return std::max((size + padding - 1) / padding * padding, padding);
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

  Region getSlice(uint64_t start, uint64_t bytes) const {
    Region slice = *this;
    slice.offset += start;
    slice.size = bytes;
    return slice;
  }
  Region getPrefix(uint64_t bytes) const { return getSlice(0, bytes); }
  bool startsAt(const Region &other) const {
    return buffer == other.buffer && offset == other.offset;
  }
  /// An empty region overlaps nothing.
  bool overlaps(const Region &other, bool countsPadding = true) const;
};

/// A VkBuffer with memory of its own, whose contents start undefined.
class Allocation {
public:
  enum class Place { Device, Host };

  static StatusOr<Allocation> create(Context &context, uint64_t size,
                                     Place place);

  const Region &getRegion() const { return region; }
  /// The coherent mapping of an allocation on the host.
  uint8_t *getMapping() const { return static_cast<uint8_t *>(mapping); }

private:
  Owned<VkDeviceMemory> memory;
  Owned<VkBuffer> buffer;
  Region region;
  void *mapping = nullptr;
};

} // namespace vyre::rt

#endif // VYRE_RUNTIME_LIB_ALLOCATION_H
