//===- ScratchPool.cpp - Memory reused between runs -----------------------===//

#include "ScratchPool.h"

#include <bit>

using namespace vyre::rt;

/// Long enough for an application to alternate between several programs.
constexpr unsigned maxIdleRuns = 16;

StatusOr<Allocation> ScratchPool::allocate(uint64_t size) {
  auto allocation =
      Allocation::create(context, size, Allocation::Place::Device);
  if (allocation.getStatus().getCode() != VYRE_OUT_OF_MEMORY)
    return allocation;
  trim();
  return Allocation::create(context, size, Allocation::Place::Device);
}

StatusOr<Region> ScratchPool::acquire(uint64_t size) {
  // Rounding up to an eighth of a power of two lets inputs of nearly the same
  // length share a block.
  uint64_t step = std::max<uint64_t>(std::bit_floor(size) / 8, 4096);
  uint64_t blockSize = std::min((getPaddedSize(size) + step - 1) / step * step,
                                context.physical->info.maxBufferBytes);
  auto block = std::ranges::find_if(blocks, [&](const Block &candidate) {
    return candidate.age && candidate.allocation.getRegion().size == blockSize;
  });
  if (block == blocks.end()) {
    VYRE_ASSIGN(Allocation allocation, allocate(blockSize));
    block = blocks.insert(blocks.end(), Block{std::move(allocation)});
  }
  block->age = 0;
  return block->allocation.getRegion().getPrefix(size);
}

void ScratchPool::endRun() {
  for (Block &block : blocks)
    ++block.age;
  freeIdleFor(maxIdleRuns);
}

void ScratchPool::freeIdleFor(unsigned runs) {
  std::erase_if(blocks, [&](const Block &block) { return block.age >= runs; });
}
