//===- Heap.h - Addresses for memory on the device --------------*- C++ -*-===//

#ifndef VYRE_RUNTIME_LIB_HOST_HEAP_H
#define VYRE_RUNTIME_LIB_HOST_HEAP_H

#include "Buffer.h"

#include <map>
#include <thread>

namespace vyre::rt {

/// The allocations of `gpu.alloc`. Host code holds a memref as an address, so
/// each device buffer is given a range of host addresses that fault if touched.
/// A view's address then identifies both its buffer and its offset.
class Heap {
public:
  struct Block {
    uintptr_t address;
    uint64_t size;
    /// None for memory that is shared with the host, which really is there.
    std::optional<Buffer> buffer;
    /// Which allocation this was, and whose.
    uint64_t serial;
    std::thread::id thread;
  };

  /// With no `device`, the memory is the host's.
  StatusOr<void *> allocate(std::shared_ptr<Device> device, uint64_t size);
  Status free(uintptr_t address);
  uint64_t countAllocations() const { return numAllocations; }
  /// Frees what this thread has allocated since there were `count` allocations.
  void freeSince(uint64_t count);
  /// Lets every block be used again, after a launch has failed.
  void forgetFailures() const;
  /// The block on the device that has `address` in it or at its end, or null.
  const Block *findOnDevice(uintptr_t address) const;

private:
  std::map<uintptr_t, Block> blocks;
  uint64_t numAllocations = 0;
};

} // namespace vyre::rt

#endif // VYRE_RUNTIME_LIB_HOST_HEAP_H
