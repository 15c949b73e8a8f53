//===- CompressedBatch.cpp - Small files, inflated together ---------------===//

#include "CompressedBatch.h"

#include "Decompression.h"
#include "llvm/ADT/SmallString.h"

using namespace llvm;

namespace vyre::engine {

/// The room for each file's text, if the largest file has `size` bytes.
static uint64_t getRoomForText(size_t size) {
  constexpr uint64_t generousRatio = 32, leastRoom = 16 << 10;
  return std::max(generousRatio * size, leastRoom);
}

size_t CompressedBatch::getSizeLimit() const {
  constexpr uint64_t filesPerPiece = 1024;
  return std::min<uint64_t>(state->getPieceSize() / filesPerPiece,
                            textBlockSize);
}

bool CompressedBatch::hasRoomFor(const LibraryOpInfo &decompressor,
                                 size_t size) const {
  return &decompressor == op &&
         (files.size() + 1) * getRoomForText(std::max(largestSize, size)) <=
             getMostInflatedSize(*state);
}

void CompressedBatch::add(const LibraryOpInfo &decompressor, File file) {
  op = &decompressor;
  largestSize = std::max(largestSize, file.bytes.size());
  files.push_back(std::move(file));
}

Error CompressedBatch::inflate(MutableArrayRef<File> some, uint32_t room) {
  if (some.size() < 2)
    return Error::success();
  std::string joined;
  std::vector<uint32_t> offsets = {0};
  for (const File &file : some) {
    joined += file.bytes;
    offsets.push_back(joined.size());
  }
  Call call{.keepsOutputs = !state->options.interprets};
  call.arguments[op->ports.front().name] = Argument::view(joined);
  call.arguments[op->findPort(Port::Role::Offsets)->name] =
      Argument::array(offsets);
  call.arguments[op->findPort(Port::Role::Capacity)->name] =
      Argument::scalar(room);
  Expected<Outcome> outcome = engine.run(op->name, call);
  if (!outcome)
    return outcome.takeError();

  // One stream that fails withholds the output of all.
  if (outcome->failure) {
    if (outcome->failure->code == Failure::outputFull)
      room *= 2;
    if (Error error = inflate(some.take_front(some.size() / 2), room))
      return error;
    return inflate(some.drop_front(some.size() / 2), room);
  }
  Expected<const Output &> boundsOutput = outcome->find(
      op->findPort(Port::Role::Bounds)->name, Number::of<uint32_t>());
  if (!boundsOutput)
    return boundsOutput.takeError();
  Expected<std::vector<uint32_t>> bounds = fetchWords(*boundsOutput);
  if (!bounds)
    return bounds.takeError();
  const Output &inflated = outcome->outputs.front();
  SmallString<0> texts;
  texts.resize_for_overwrite(inflated.getSize());
  if (Error error = fetch(inflated, 0, texts))
    return error;
  std::shared_ptr<const KeptTexts> kept;
  if (inflated.resident)
    if (Error error = KeptTexts::copy(engine, *state->backend->info.vulkan,
                                      *inflated.resident)
                          .moveInto(kept))
      return error;
  for (auto [file, start, end] :
       zip_first(some, *bounds, drop_begin(*bounds))) {
    file.bytes = texts.slice(start, end);
    file.isInflated = true;
    file.text->kept = kept;
    file.text->keptOffset = start;
  }
  return Error::success();
}

Expected<std::vector<CompressedBatch::File>> CompressedBatch::take() {
  if (Error error = inflate(files, getRoomForText(largestSize)))
    return error;
  largestSize = 0;
  return std::exchange(files, {});
}

} // namespace vyre::engine
