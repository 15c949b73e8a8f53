//===- Access.cpp - The buffers of a piece of work, and its fate ----------===//

#include "Access.h"

using namespace vyre::rt;

void Verdict::settle(Status own) {
  auto failed = std::ranges::find_if(
      causes, [](const auto &cause) { return !cause->status.ok(); });
  status = std::move(own);
  if (failed != causes.end())
    status = (*failed)->status;
  causes.clear();
}

std::shared_ptr<Verdict> Access::begin() {
  auto verdict = std::make_shared<Verdict>();
  // Every thread takes the locks in this order, so none waits for ever.
  std::ranges::sort(uses, {}, &Use::allocation);
  for (Allocation *previous = nullptr; Use &use : uses) {
    Allocation &memory = *use.allocation;
    if (std::exchange(previous, &memory) != &memory)
      use.lock = std::unique_lock(memory.mutex);
    if (memory.verdict && queue.hasEnded(memory.lastWrite) &&
        memory.verdict->status.ok())
      memory.verdict = nullptr;
    if (memory.verdict && use.kind != Kind::Replace)
      verdict->causes.push_back(memory.verdict);
  }
  return verdict;
}

void Access::end(Serial serial, const std::shared_ptr<const Verdict> &verdict) {
  for (const Use &use : std::span(uses).first(serial ? uses.size() : 0)) {
    use.allocation->lastUse = serial;
    if (use.kind == Kind::Read)
      continue;
    use.allocation->lastWrite = serial;
    use.allocation->verdict = verdict;
  }
  uses.clear();
}
