//===- ReadAhead.cpp - Small files, read before their turn ----------------===//

#include "ReadAhead.h"

#include "support/Files.h"
#include "vyre/Engine/Engine.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;
using namespace vyre;
using namespace vyre::tools;

static Expected<bool> readIfSmall(StringRef path,
                                  SmallVectorImpl<char> &bytes) {
  constexpr uint64_t maxSize = 2 << 20;
  // Opening a pipe may wait, and what is read from one cannot be read again.
  if (path == "-" || !sys::fs::is_regular_file(path))
    return false;
  std::unique_ptr<Reader> reader;
  if (Error error = Reader::open(path).moveInto(reader))
    return error;
  // The files under /proc claim to be empty.
  if (reader->getSize() == 0 || reader->getSize() > maxSize)
    return false;
  bytes.clear();
  return engine::readUpTo(
      [&](MutableArrayRef<char> block) { return reader->read(block); }, bytes,
      reader->getSize() + 1);
}

std::optional<StringRef> ReadAhead::take() {
  for (; numStarted < std::min(paths.size(), numTaken + slots.size());
       ++numStarted) {
    Slot &slot = slots[numStarted % slots.size()];
    slot.isWhole = threads.async([&slot, &path = paths[numStarted]] {
      return expectedToOptional(readIfSmall(path, slot.bytes)).value_or(false);
    });
  }
  const Slot &slot = slots[numTaken++ % slots.size()];
  if (!slot.isWhole.get())
    return std::nullopt;
  return StringRef(slot.bytes.data(), slot.bytes.size());
}
