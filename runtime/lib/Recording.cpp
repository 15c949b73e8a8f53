//===- Recording.cpp - A run in a lent command buffer ---------------------===//

#include "Recording.h"

using namespace vyre::rt;

Recording::Recording(const Call &original, std::shared_ptr<Executor> executor,
                     std::vector<Buffer> results)
    : call(original), executor(std::move(executor)),
      results(std::move(results)), descriptors(call.device->context) {
  call.outcome.reset();
}

Status Recording::record(VkCommandBuffer commands) {
  return executor->getRecorder().getCommands().record(call.device->context,
                                                      commands, descriptors);
}

Status Recording::finish() {
  Status status = executor->finish();
  isFinished = status.ok();
  return status;
}

StatusOr<Buffer> Recording::getResult(std::string_view result) const {
  VYRE_ASSIGN(uint32_t index, call.findResult(result));
  if (!isFinished)
    return fail(
        VYRE_INVALID_ARGUMENT,
        "the recording has no results: it is not finished, or its run failed");
  const Buffer &whole = results[index];
  return whole.getPrefix(executor->getResultBytes(index, whole.size()));
}
