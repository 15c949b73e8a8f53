//===- Workspace.h - What a run needs beside its arguments ------*- C++ -*-===//

#ifndef VYRE_RUNTIME_LIB_WORKSPACE_H
#define VYRE_RUNTIME_LIB_WORKSPACE_H

#include "MemoryPool.h"

namespace vyre::rt {

class Workspace {
public:
  Workspace(MemoryPool &pool, MemoryPool::Reuse reuse)
      : pool(pool), reuse(reuse) {}

  /// Gives `size` undefined bytes until `releaseScratch`.
  StatusOr<Region> acquireScratch(uint64_t size) {
    VYRE_ASSIGN(auto memory, pool.allocate(size, Placement::Device, reuse));
    return scratch.emplace_back(std::move(memory))->getRegion();
  }
  /// Gives mapped memory for as long as the workspace lasts.
  StatusOr<Region> acquireOnHost(uint64_t size) {
    VYRE_ASSIGN(auto memory, pool.allocate(size, Placement::Host,
                                           MemoryPool::Reuse::WhenIdle));
    return mapped.emplace_back(std::move(memory))->getRegion();
  }
  /// Lets the work that follows submission `lastUse` have the scratch.
  void releaseScratch(Serial lastUse) {
    for (const std::shared_ptr<Allocation> &memory : std::exchange(scratch, {}))
      memory->lastUse = std::max(memory->lastUse, lastUse);
  }

private:
  MemoryPool &pool;
  MemoryPool::Reuse reuse;
  std::vector<std::shared_ptr<Allocation>> scratch, mapped;
};

} // namespace vyre::rt

#endif // VYRE_RUNTIME_LIB_WORKSPACE_H
