//===- ScratchPool.h - Memory reused between runs ---------------*- C++ -*-===//

#ifndef VYRE_RUNTIME_LIB_SCRATCHPOOL_H
#define VYRE_RUNTIME_LIB_SCRATCHPOOL_H

#include "Allocation.h"

namespace vyre::rt {

class ScratchPool {
public:
  explicit ScratchPool(Context &context) : context(context) {}

  /// Allocates device memory, giving up idle scratch if it is needed for that.
  StatusOr<Allocation> allocate(uint64_t size);

  /// Lends `size` undefined bytes until `endRun`.
  StatusOr<Region> acquire(uint64_t size);
  /// Takes back all that was lent, and frees what has long been idle.
  void endRun();
  /// Frees all that is not lent.
  void trim() { freeIdleFor(1); }

private:
  struct Block {
    Allocation allocation;
    /// The runs that have ended since it was acquired; 0 while it is lent.
    unsigned age = 0;
  };

  void freeIdleFor(unsigned runs);

  Context &context;
  std::vector<Block> blocks;
};

} // namespace vyre::rt

#endif // VYRE_RUNTIME_LIB_SCRATCHPOOL_H
