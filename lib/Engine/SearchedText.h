//===- SearchedText.h - How far the search of a text has got ----*- C++ -*-===//

#ifndef VYRE_LIB_ENGINE_SEARCHEDTEXT_H
#define VYRE_LIB_ENGINE_SEARCHEDTEXT_H

#include "KeptTexts.h"
#include "vyre/Engine/LineSearcher.h"

namespace vyre::engine {

/// A text is binary from the first block that has a NUL. This is GNU grep's
/// block, which also stays in the cache for the passes over it.
constexpr size_t textBlockSize = 96 << 10;

struct SearchedText {
  /// Counts a line that has a match, and says whether the receiver is to get
  /// it.
  bool countMatch(bool isInBinaryPart) {
    ++summary.numMatchingLines;
    summary.hasBinaryMatch |= isInBinaryPart;
    return receiver.takeLines && !isInBinaryPart;
  }
  /// Whether the rest of the text can change nothing that the receiver gets.
  bool isSettled() const {
    return fault || (receiver.takeLines && summary.hasBinaryMatch);
  }

  LineSearcher::Receiver receiver;
  LineSearcher::Summary summary = {};
  uint64_t numLinesSearched = 0;
  /// Whether a NUL has been read.
  bool isBinary = false;
  /// Why its search stopped early. That does not affect other texts.
  std::optional<std::string> fault = std::nullopt;
  /// If the device has the text already: where, and the offset there of the
  /// next byte for the batcher.
  std::shared_ptr<const KeptTexts> kept = nullptr;
  uint64_t keptOffset = 0;
};

/// Runs an op that cannot fail. Its outputs stay on the device if an argument
/// is there.
llvm::Expected<std::vector<Output>>
runWhereDataLies(Engine engine, llvm::StringRef op,
                 llvm::StringMap<Argument> arguments);

/// Joins ranges of `bytes`, where they lie. Each must be within them.
llvm::Expected<Output> copyRanges(const Engine &engine, const Output &bytes,
                                  llvm::ArrayRef<uint32_t> starts,
                                  llvm::ArrayRef<uint32_t> ends);

/// A copy of `bytes`, where they lie, with a line feed in place of each NUL.
llvm::Expected<Output> replaceNuls(const Engine &engine, const Output &bytes);

/// A call of the op `search` on `text`, for up to `capacity` lines.
Call makeSearchCall(const LibraryOpInfo &search, Argument text,
                    uint32_t capacity);

/// Gives the offsets of the ends of the lines that match, as ascending words.
/// One may come several times. With `keepsEnds` they stay on the device.
llvm::Expected<Output> findEnds(const LoadedEntry &search, const Argument &text,
                                uint32_t numLines, bool keepsEnds);

} // namespace vyre::engine

#endif // VYRE_LIB_ENGINE_SEARCHEDTEXT_H
