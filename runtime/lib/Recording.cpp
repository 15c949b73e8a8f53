//===- Recording.cpp - A run in a lent command buffer ---------------------===//

#include "Recording.h"

using namespace vyre::rt;

Recording::Recording(const Call &original, Expressions evaluated,
                     std::vector<Buffer> results, VkCommandBuffer commands)
    : call(original), values(std::move(evaluated)),
      wholeResults(std::move(results)), workspace(call.device->context),
      executor(*call.device, call.plan, values, {workspace, {}, commands},
               statistics) {
  call.outcome.reset();
}

Status Recording::record(std::vector<Region> initialRegions) {
  VYRE_TRY(workspace.initialize());
  return executor.run(std::move(initialRegions));
}

Status Recording::finish() {
  results.reset();
  std::vector<Buffer> cut = wholeResults;
  VYRE_TRY(executor.finish(cut));
  results = std::move(cut);
  return {};
}

StatusOr<Buffer> Recording::getResult(std::string_view result) const {
  VYRE_ASSIGN(uint32_t index, call.findResult(result));
  if (!results)
    return fail(
        VYRE_INVALID_ARGUMENT,
        "the recording has no results: it is not finished, or its run failed");
  return (*results)[index];
}
