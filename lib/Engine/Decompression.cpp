//===- Decompression.cpp - A compressed stream of any size ----------------===//

#include "Decompression.h"

#include "llvm/Support/Endian.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace vyre::engine {

/// Few files inflate by more than this.
constexpr uint64_t usualRatio = 16;
/// A run's output may be this many pieces long.
constexpr uint64_t piecesPerOutput = 4;

static std::string packWords(uint64_t first, uint64_t second) {
  std::string bytes(2 * sizeof(uint32_t), '\0');
  support::endian::write32le(bytes.data(),
                             std::min<uint64_t>(first, UINT32_MAX));
  support::endian::write32le(&bytes[sizeof(uint32_t)],
                             std::min<uint64_t>(second, UINT32_MAX));
  return bytes;
}

uint64_t getMostInflatedSize(const EngineState &engine) {
  return std::min(piecesPerOutput * engine.getPieceSize(),
                  engine.getMaxPieceSize());
}

Error Decompression::read() {
  if (!hasEnded)
    if (Error error =
            readUpTo(source, window, pieceSize + 1).moveInto(hasEnded))
      return error;
  uint64_t most = getMostInflatedSize(*whole.state),
           likely = usualRatio * getPiece().size();
  capacity =
      std::max(std::min(std::max({capacity, likely, uint64_t(1) << 16}), most),
               leastCapacity);
  // A short file is tried whole, which spares compiling a second op.
  needsPieces |= !hasEnded || likely > most;
  return needsPieces ? preparePiece() : prepareWhole();
}

Error Decompression::prepareWhole() {
  launch.emplace(Launch{whole.entry, arguments});
  Argument &input = launch->arguments.front();
  input.contents = Argument::view(getPiece()).contents;
  input.size = getPiece().size();
  if (std::optional<size_t> position =
          whole.findParameter(Port::Role::Capacity))
    launch->arguments[*position].bits = capacity;
  return Error::success();
}

Error Decompression::preparePiece() {
  const LibraryOpInfo &op = **find_if(whole.state->compiler.getLibraryOps(),
                                      [&](const LibraryOpInfo *other) {
                                        return other->name == whole.op->pieceOp;
                                      });
  // The decompressor's other arguments, such as a dictionary, go by their
  // names.
  Call call;
  for (auto [parameter, argument] :
       zip_equal(runtime::getParameters(whole.entry), arguments))
    call.arguments[parameter->name] = argument;
  auto give = [&](Port::Role role, Argument argument) {
    call.arguments[op.findPort(role)->name] = std::move(argument);
  };
  call.arguments[op.ports.front().name] = Argument::view(getPiece());
  give(Port::Role::Capacity, Argument::scalar(capacity));
  give(Port::Role::Resume, viewOutput(state));
  give(Port::Role::Partial,
       Argument::scalar(uint32_t(!hasEnded || window.size() > pieceSize)));

  if (!pieceEntry) {
    OpConfiguration configuration;
    for (const Port &port : op.ports)
      if (!port.choices.empty())
        configuration.choices[port.name] =
            StringRef(whole.op->name).rsplit('.').second;
    for (StringRef name : call.arguments.keys())
      configuration.given.insert(name);
    Expected<LoadedEntry> loaded =
        loadOpEntry(whole.state, op, std::move(configuration));
    if (!loaded)
      return loaded.takeError();
    pieceEntry = std::make_shared<LoadedEntry>(std::move(*loaded));
  }
  return bindArguments(Program(pieceEntry), call)
      .moveInto(launch.emplace(Launch{pieceEntry->entry, {}}).arguments);
}

Expected<std::vector<Output>> Decompression::run(std::string spare) {
  if (!launch)
    return makeError("no piece has been read");
  Launch prepared = *std::exchange(launch, std::nullopt);
  prepared.spareOutput = &spare;
  std::vector<runtime::Buffer> kept;
  prepared.kept = keepsOutputs ? &kept : nullptr;
  Expected<std::vector<std::string>> contents =
      (needsPieces ? *pieceEntry : whole).code->run(prepared);
  if (!contents)
    return contents.takeError();
  std::vector<Output> results(contents->size());
  for (auto [bytes, result] : zip_equal(*contents, results))
    result.bytes = std::move(bytes);
  for (auto [buffer, result] : zip_first(kept, results))
    result.resident = std::make_shared<runtime::Buffer>(std::move(buffer));
  return results;
}

void Decompression::conclude(std::string status) {
  bool hasFailed = support::endian::read32le(status.data()) != 0;
  std::vector<std::string> contents;
  for (const VyreResult *result : runtime::getResults(whole.entry)) {
    Port::Role role = whole.op->findPort(result->name)->role;
    contents.push_back(role == Port::Role::Status ? status
                       : role == Port::Role::Bounds && !hasFailed
                           ? packWords(0, numGiven)
                           : "");
  }
  outcome = makeOutcome(whole, arguments, std::move(contents), numTaken);
}

Output Decompression::retireWhole(std::vector<Output> results) {
  std::string &status = results.back().bytes;
  needsPieces = support::endian::read32le(status.data()) == Failure::outputFull;
  numGiven = results.front().getSize();
  if (needsPieces)
    capacity *= usualRatio;
  else
    conclude(std::move(status));
  return std::move(results.front());
}

Error Decompression::adapt(uint64_t taken, uint64_t given) {
  if (taken != 0 || given != 0) {
    // What a run does not take is sent, and perhaps decoded, for nothing.
    constexpr uint64_t leastPieceSize = 1 << 12;
    bool isFull = taken < getPiece().size() / 2;
    pieceSize =
        std::min(isFull ? std::max(2 * taken, leastPieceSize) : 2 * pieceSize,
                 mostPieceSize);
    capacity = 2 * given;
    return Error::success();
  }
  BufferLimit limit = whole.state->backend->info.limit;
  uint64_t most = limit.bytes / 2;
  if (pieceSize == mostPieceSize) {
    if (capacity >= most && (pieceSize >= most || hasEnded))
      return makeError(formatv("{0}: the block at offset {1} needs more than "
                               "half of a buffer on {2}",
                               whole.op->name, numTaken, limit.device));
    mostPieceSize = std::min(2 * mostPieceSize, most);
    leastCapacity = std::min(2 * capacity, most);
  }
  pieceSize = mostPieceSize;
  return Error::success();
}

Expected<Output> Decompression::retire(std::vector<Output> results) {
  if (!needsPieces)
    return retireWhole(std::move(results));
  Output &bytes = results.front();
  std::string &status = results.back().bytes;
  if (support::endian::read32le(status.data()) != 0) {
    conclude(std::move(status));
    return Output();
  }
  uint64_t taken = support::endian::read32le(&status[sizeof(uint32_t)]);
  numGiven += bytes.getSize();
  state = std::move(results[1]);
  if (state.getSize() == 0)
    conclude(packWords(0, numGiven));
  else if (Error error = adapt(taken, bytes.getSize()))
    return error;
  numTaken += taken;
  window.erase(window.begin(), window.begin() + taken);
  return std::move(bytes);
}

Expected<Outcome> decompressInPieces(const LoadedEntry &loaded,
                                     const Call &call,
                                     std::vector<Argument> arguments) {
  std::shared_ptr<MemoryBuffer> input = std::move(arguments.front().contents);
  Decompression stream(loaded, std::move(arguments),
                       call.read ? call.read
                                 : readFrom(input ? input->getBuffer() : ""));
  // With a writer, this has the last run's bytes; with none, all of them.
  std::string bytes, spare;
  while (!stream.outcome) {
    if (Error error = stream.read())
      return error;
    std::future running = std::async(loaded.state->getLaunchPolicy(),
                                     [&, memory = std::move(spare)]() mutable {
                                       return stream.run(std::move(memory));
                                     });
    Error written = call.write && !bytes.empty()
                        ? call.write(std::move(bytes), /*isLast=*/false)
                        : Error::success();
    Expected<std::vector<Output>> results = running.get();
    if (Error error = joinErrors(std::move(written), results.takeError()))
      return error;
    Expected<Output> next = stream.retire(std::move(*results));
    if (!next)
      return next.takeError();
    spare = std::move(next->bytes);
    // NOLINTBEGIN(bugprone-use-after-move): any contents will do
    if (call.write || bytes.empty())
      bytes.swap(spare);
    else
      bytes += spare;
    // NOLINTEND(bugprone-use-after-move)
    if (call.progress && !stream.outcome)
      call.progress(stream.countTaken());
  }
  Outcome outcome = std::move(*stream.outcome);
  if (outcome.failure)
    return outcome;
  if (!call.write)
    outcome.outputs.front().bytes = std::move(bytes);
  else if (Error error = call.write(std::move(bytes), /*isLast=*/true))
    return error;
  return outcome;
}

} // namespace vyre::engine
