//===- Heap.cpp - Addresses for memory on the device ----------------------===//

#include "Heap.h"

#include <sys/mman.h>

using namespace vyre::rt;

/// Even an empty block, and a block's end, must have an address of its own.
static uint64_t getMappedSize(uint64_t size) { return size + 1; }

StatusOr<void *> Heap::allocate(std::shared_ptr<Device> device, uint64_t size) {
  std::optional<Buffer> buffer;
  if (device) {
    VYRE_ASSIGN(buffer, Buffer::create(std::move(device), size, nullptr));
  }
  void *memory = mmap(nullptr, getMappedSize(size),
                      buffer ? PROT_NONE : PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED)
    return fail(VYRE_OUT_OF_MEMORY, "cannot allocate ", size,
                " bytes: the host is out of memory");
  auto address = reinterpret_cast<uintptr_t>(memory);
  blocks.emplace(address, Block{address, size, std::move(buffer),
                                numAllocations++, std::this_thread::get_id()});
  return memory;
}

Status Heap::free(uintptr_t address) {
  auto block = blocks.find(address);
  if (block == blocks.end())
    return fail(VYRE_INVALID_ARGUMENT,
                "the memref is not from gpu.alloc, or is already freed");
  munmap(reinterpret_cast<void *>(address), getMappedSize(block->second.size));
  blocks.erase(block);
  return {};
}

void Heap::freeSince(uint64_t count) {
  for (auto next = blocks.begin(); next != blocks.end();) {
    const Block &block = next++->second;
    if (block.serial >= count && block.thread == std::this_thread::get_id())
      (void)free(block.address);
  }
}

void Heap::forgetFailures() const {
  for (const auto &[address, block] : blocks)
    if (block.buffer)
      block.buffer->forgetFailure();
}

const Heap::Block *Heap::findOnDevice(uintptr_t address) const {
  auto next = blocks.upper_bound(address);
  if (next == blocks.begin())
    return nullptr;
  const Block &block = std::prev(next)->second;
  return block.buffer && address - block.address <= block.size ? &block
                                                               : nullptr;
}
