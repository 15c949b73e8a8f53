//===- ScratchLayout.h - Temporaries that share memory ----------*- C++ -*-===//

#ifndef VYRE_RUNTIME_LIB_SCRATCHLAYOUT_H
#define VYRE_RUNTIME_LIB_SCRATCHLAYOUT_H

#include "Bundle_generated.h"
#include "Region.h"

namespace vyre::rt {

/// Memory for slots that are never in use at once.
struct ScratchGroup {
  uint64_t size;
  std::vector<uint32_t> slots;
};

/// Groups the slots whose initial regions have no memory yet. Sizes are known
/// only when a plan runs, so the compiler cannot do this.
std::vector<ScratchGroup>
layOutScratch(const fb::Entry &entry,
              const std::vector<Region> &initialRegions);

} // namespace vyre::rt

#endif // VYRE_RUNTIME_LIB_SCRATCHLAYOUT_H
