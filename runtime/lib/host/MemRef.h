//===- MemRef.h - Host code's memrefs, and copies of them -------*- C++ -*-===//

#ifndef VYRE_RUNTIME_LIB_HOST_MEMREF_H
#define VYRE_RUNTIME_LIB_HOST_MEMREF_H

#include "Heap.h"

namespace vyre::rt {

/// A byte of a buffer or, without one, an address on the host.
struct Place {
  const Buffer *buffer;
  uint64_t offset;

  static Place onHost(const void *address) {
    return {nullptr, reinterpret_cast<uintptr_t>(address)};
  }
  Place operator+(uint64_t bytes) const { return {buffer, offset + bytes}; }
};

Status copyBytes(Place target, Place source, uint64_t size);

/// The addresses from `begin` up to `end`.
struct Span {
  uintptr_t begin = 0, end = 0;

  uint64_t size() const { return end - begin; }
  bool overlaps(const Span &other) const {
    return size() && other.size() && begin < other.end && other.begin < end;
  }
};

/// A strided view of memory on the host or on the device.
class MemRef {
public:
  /// Takes one from the front of `words`, which must outlive it.
  static StatusOr<MemRef> read(const int64_t *&words, const Heap &heap);

  /// Copies the elements to `target`, in row-major order and with no gaps.
  Status gather(Place target) const;
  /// The reverse, for the first `length` elements.
  Status scatter(Place source, uint64_t length) const;
  Status copyFrom(const MemRef &source) const;
  Status fill(const void *element) const;

  uint64_t getBytes() const { return count * elementSize; }
  Place locate(uintptr_t address) const {
    return block ? Place{&*block->buffer, address - block->address}
                 : Place{nullptr, address};
  }
  /// Whether it is all of a buffer, in order.
  bool isWholeBuffer() const {
    return block && isDense && span.size() == block->size;
  }

  /// Null on the host.
  const Heap::Block *block = nullptr;
  /// What the offset counts from.
  uintptr_t aligned = 0;
  /// From its lowest element to its highest.
  Span span;
  uint64_t elementSize = 0;
  uint64_t count = 1;

private:
  /// Calls `visit` with each of the first `length` elements' distances from the
  /// start of the span, and from the start of a dense copy.
  template <typename Visit>
  void forEachElement(uint64_t length, Visit visit) const;

  uintptr_t first = 0;
  std::span<const int64_t> sizes, strides;
  bool isDense = true;
};

} // namespace vyre::rt

#endif // VYRE_RUNTIME_LIB_HOST_MEMREF_H
