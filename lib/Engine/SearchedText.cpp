//===- SearchedText.cpp - Running a search on some lines ------------------===//

#include "SearchedText.h"

using namespace llvm;

namespace vyre::engine {

Call makeSearchCall(const LibraryOpInfo &search, Argument text,
                    uint32_t capacity) {
  Call call{.keepsOutputs = bool(text.resident)};
  call.arguments[search.ports.front().name] = std::move(text);
  call.arguments[search.findPort(Port::Role::Capacity)->name] =
      Argument::scalar(capacity);
  return call;
}

Expected<Output> findEnds(const LoadedEntry &search, const Argument &text,
                          uint32_t numLines) {
  Program program(std::make_shared<LoadedEntry>(search));
  Expected<Outcome> outcome =
      program.run(makeSearchCall(*search.op, text, numLines));
  // Only several automata, each of which may give every line, can need more
  // room.
  if (outcome && outcome->failure &&
      outcome->failure->code == Failure::outputFull)
    outcome =
        program.run(makeSearchCall(*search.op, text, outcome->failure->detail));
  if (!outcome)
    return outcome.takeError();
  if (outcome->failure)
    return makeError(outcome->failure->message);
  return std::move(outcome->outputs.front());
}

} // namespace vyre::engine
