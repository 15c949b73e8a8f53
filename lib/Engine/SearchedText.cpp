//===- SearchedText.cpp - Running a search on some lines ------------------===//

#include "SearchedText.h"

using namespace llvm;

namespace vyre::engine {

Expected<std::vector<Output>> runWhereDataLies(Engine engine, StringRef op,
                                               StringMap<Argument> arguments) {
  bool isOnDevice = any_of(
      arguments, [](const auto &entry) { return entry.second.resident; });
  Expected<Outcome> outcome = engine.run(
      op, {.arguments = std::move(arguments), .keepsOutputs = isOnDevice});
  if (!outcome)
    return outcome.takeError();
  if (outcome->failure)
    return makeError(outcome->failure->message);
  return std::move(outcome->outputs);
}

Expected<Output> copyRanges(const Engine &engine, const Output &bytes,
                            ArrayRef<uint32_t> starts,
                            ArrayRef<uint32_t> ends) {
  uint32_t size = 0;
  for (auto [start, end] : zip_equal(starts, ends))
    size += end - start;
  Expected<std::vector<Output>> outputs =
      runWhereDataLies(engine, "buffer.copy_ranges",
                       {{"data", viewOutput(bytes)},
                        {"starts", Argument::array(starts)},
                        {"ends", Argument::array(ends)},
                        {"capacity", Argument::scalar(size)}});
  if (!outputs)
    return outputs.takeError();
  return std::move(outputs->front());
}

Expected<Output> replaceNuls(const Engine &engine, const Output &bytes) {
  Expected<std::vector<Output>> outputs =
      runWhereDataLies(engine, "buffer.replace_byte",
                       {{"data", viewOutput(bytes)},
                        {"byte", Argument::scalar(uint8_t(0))},
                        {"replacement", Argument::scalar(uint8_t('\n'))}});
  if (!outputs)
    return outputs.takeError();
  return std::move(outputs->front());
}

Call makeSearchCall(const LibraryOpInfo &search, Argument text,
                    uint32_t capacity) {
  Call call;
  call.arguments[search.ports.front().name] = std::move(text);
  call.arguments[search.findPort(Port::Role::Capacity)->name] =
      Argument::scalar(capacity);
  return call;
}

Expected<Output> findEnds(const LoadedEntry &search, const Argument &text,
                          uint32_t numLines, bool keepsEnds) {
  Program program(std::make_shared<LoadedEntry>(search));
  auto run = [&](uint32_t capacity) {
    Call call = makeSearchCall(*search.op, text, capacity);
    call.keepsOutputs = keepsEnds;
    return program.run(call);
  };
  Expected<Outcome> outcome = run(numLines);
  // Only several automata, each of which may give every line, can need more
  // room.
  if (outcome && outcome->failure &&
      outcome->failure->code == Failure::outputFull)
    outcome = run(outcome->failure->detail);
  if (!outcome)
    return outcome.takeError();
  if (outcome->failure)
    return makeError(outcome->failure->message);
  return std::move(outcome->outputs.front());
}

} // namespace vyre::engine
