//===- Region.cpp - A range of a VkBuffer ---------------------------------===//

#include "Region.h"

using namespace vyre::rt;

bool Region::overlaps(const Region &other, bool countsPadding) const {
  if (!size || !other.size)
    return false;
  uint64_t start = offset, otherStart = other.offset;
  if (buffer != other.buffer) {
    if (!memory || memory != other.memory)
      return false;
    start += memoryOffset;
    otherStart += other.memoryOffset;
  }
  auto pad = [&](uint64_t bytes) {
    return countsPadding ? getPaddedSize(bytes) : bytes;
  };
  return start < otherStart + pad(other.size) && otherStart < start + pad(size);
}
