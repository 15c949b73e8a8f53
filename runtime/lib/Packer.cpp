//===- Packer.cpp - Launches with a pool or a spill -----------------------===//

#include "Packer.h"

#include "Compatibility.h"

using namespace vyre;
using namespace vyre::rt;

Status Packer::reserve(Region &region, uint64_t size) {
  if (region.size < size) {
    VYRE_ASSIGN(region, workspace.acquireScratch(size));
  }
  return {};
}

Status Packer::pack(const fb::Kernel &kernel, Launch &launch) {
  written.clear();
  if (!kernel.pooled() && !kernel.spills())
    return {};
  format::PackedLayout layout = getPackedLayout(kernel);
  std::vector<Launch::Binding> plain = std::exchange(
      launch.bindings, std::vector<Launch::Binding>(layout.isUniform.size()));
  launch.constants.resize(layout.numWords);

  std::vector<Recorder::Part> members;
  uint64_t poolBytes = 0;
  for (size_t i = 0; i < plain.size(); ++i) {
    auto [binding, offsetWord] = layout.places[i];
    if (!offsetWord) {
      launch.bindings[binding] = plain[i];
      continue;
    }
    launch.constants[*offsetWord] = poolBytes / format::bufferPadding;
    members.push_back({plain[i].region, poolBytes});
    if (plain[i].isWritten)
      written.push_back(members.back());
    poolBytes += getPaddedSize(plain[i].region.size);
  }
  if (layout.poolBinding) {
    VYRE_TRY(device.checkBufferSize(poolBytes, 1,
                                    concat("the binding that ", members.size(),
                                           " buffers of kernel '",
                                           kernel.name()->str(), "' share")));
    VYRE_TRY(reserve(pool, poolBytes));
    VYRE_TRY(recorder.copyParts(members, pool, /*isIntoWhole=*/true));
    launch.bindings[*layout.poolBinding] = {pool.getPrefix(poolBytes),
                                            !written.empty()};
  }
  if (layout.spillBinding) {
    VYRE_TRY(reserve(spill, format::maxUniformBytes));
    Region used = spill.getPrefix(layout.getSpilledBytes());
    VYRE_TRY(recorder.upload(
        std::span(launch.constants).subspan(layout.getNumPushedWords()), used));
    launch.bindings[*layout.spillBinding] = {used, false};
    launch.constants.resize(layout.getNumPushedWords());
  }
  return {};
}

Status Packer::unpack() {
  return recorder.copyParts(written, pool, /*isIntoWhole=*/false);
}
