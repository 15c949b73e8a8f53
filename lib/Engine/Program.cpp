//===- Program.cpp - Running an entry: once, growing or in pieces ---------===//

#include "Decompression.h"

#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/SmallVectorMemoryBuffer.h"

using namespace llvm;

namespace vyre::engine {

std::optional<size_t> LoadedEntry::findParameter(Port::Role role) const {
  for (auto [position, parameter] : enumerate(runtime::getParameters(entry)))
    if (const Port *port = findPort(*parameter); port && port->role == role)
      return position;
  return std::nullopt;
}

const VyreEntry &Program::getEntry() const { return loaded->entry; }

const LibraryOpInfo *Program::getOp() const { return loaded->op; }

bool Program::takesPieces() const {
  const LibraryOpInfo *op = loaded->op;
  const EngineOptions &options = loaded->state->options;
  if (!op || options.profileDevice)
    return false;
  if (!op->pieceOp.empty())
    return !loaded->findParameter(Port::Role::Offsets) &&
           none_of(loaded->configuration.flags,
                   [](const auto &flag) { return flag.second; });
  if (!op->findCut || options.interprets)
    return false;
  // These speak of the input as a whole, or of the caller's own pieces.
  const Port *partial = op->findPort(Port::Role::Partial);
  return !(partial && loaded->configuration.flags.lookup(partial->name)) &&
         !loaded->findParameter(Port::Role::Resume) &&
         !loaded->findParameter(Port::Role::Offsets) &&
         !loaded->findParameter(Port::Role::Capacity);
}

static Expected<Outcome> runOnce(const LoadedEntry &loaded,
                                 const Launch &launch) {
  Expected<std::vector<std::string>> contents = loaded.code->run(launch);
  if (!contents)
    return contents.takeError();
  return makeOutcome(loaded, launch.arguments, std::move(*contents), /*base=*/0,
                     launch.kept ? MutableArrayRef(*launch.kept)
                                 : MutableArrayRef<runtime::Buffer>());
}

/// Runs again with a larger `capacity`, which is among the launch's arguments,
/// for as long as the output is full.
static Expected<Outcome> runGrowing(const LoadedEntry &loaded, Launch &launch,
                                    uint64_t &capacity) {
  constexpr uint64_t least = 64 << 10, most = 1 << 30, growth = 4;
  // A decompressor's output, of bytes, may be larger than its input, and each
  // message of a batch has a capacity of its own. A search or a parser gives
  // numbers, usually far fewer than its input has bytes.
  uint64_t elementSize = runtime::getResults(loaded.entry).front()->type->size;
  uint64_t batchSize = getBatchSize(loaded, launch.arguments).value_or(1),
           count = elementSize == 1 ? std::max<uint64_t>(batchSize, 1) : 1;
  // An op may round each capacity up to whole 128-bit accesses.
  uint64_t room = std::min(most, loaded.state->backend->info.limit.bytes),
           limit = alignDown(room / count, 16) / elementSize;
  uint64_t size = launch.arguments.front().size,
           guess = elementSize == 1 ? 2 * growth * size : size / 16;
  for (capacity = std::max(least, guess) / count + 1;; capacity *= growth) {
    capacity = std::min(capacity, limit);
    Expected<Outcome> outcome = runOnce(loaded, launch);
    if (!outcome || !outcome->failure ||
        outcome->failure->code != Failure::outputFull)
      return outcome;
    if (capacity == limit) {
      outcome->failure->advice = formatv(
          "a capacity of {0} is the most that was tried; split the {1}", limit,
          count > 1 ? "batch, since each message gets that much" : "input");
      return outcome;
    }
  }
}

Error readWhole(const ReadFunction &read, BufferLimit limit,
                Argument &argument) {
  SmallVector<char, 0> bytes;
  if (Error error = readUpTo(read, bytes, limit.bytes + 1).takeError())
    return error;
  if (bytes.size() > limit.bytes)
    return makeError("the input has more than " + Twine(limit.bytes) +
                     " bytes, the limit for a buffer on " + limit.device);
  argument.size = bytes.size();
  argument.contents = std::make_shared<SmallVectorMemoryBuffer>(
      std::move(bytes), /*RequiresNullTerminator=*/false);
  return Error::success();
}

Expected<Outcome> Program::run(const Call &call) const {
  Launch launch{loaded->entry, {}, call.grid};
  std::vector<Argument> &arguments = launch.arguments;
  if (Error error = bindArguments(*this, call).moveInto(arguments))
    return error;
  bool usesDevice =
      call.keepsOutputs || any_of(arguments, [](const Argument &argument) {
        return argument.resident;
      });
  if (usesDevice && loaded->state->options.interprets)
    return makeError("the interpreter has no device to keep buffers on");
  std::vector<runtime::Buffer> kept;
  launch.kept = call.keepsOutputs ? &kept : nullptr;
  launch.mayBeQueued = call.mayBeQueued;

  std::optional<size_t> capacity = loaded->findParameter(Port::Role::Capacity);
  bool findsCapacity = capacity && !call.arguments.contains(
                                       getEntry().parameters[*capacity]->name);
  bool streams = call.allowsPieces && !usesDevice && takesPieces();
  if (streams && findsCapacity)
    return decompressInPieces(*loaded, call, std::move(arguments));
  if (streams && !capacity) {
    std::optional<Outcome> joined;
    if (Error error = runInPieces(*loaded, call, arguments).moveInto(joined))
      return error;
    if (joined)
      return std::move(*joined);
  } else if (call.read) {
    if (Error error = readWhole(call.read, loaded->state->backend->info.limit,
                                arguments.front()))
      return error;
  }
  if (call.read)
    if (Error error = checkSize(*getEntry().parameters[0], arguments.front()))
      return error;

  Expected<Outcome> outcome =
      capacity && findsCapacity
          ? runGrowing(*loaded, launch, arguments[*capacity].bits)
          : runOnce(*loaded, launch);
  if (outcome && call.write && !outcome->outputs.empty())
    if (Output &first = outcome->outputs.front(); !first.isStatus())
      if (Error error =
              call.write(std::exchange(first.bytes, ""), /*isLast=*/true))
        return error;
  return outcome;
}

} // namespace vyre::engine
