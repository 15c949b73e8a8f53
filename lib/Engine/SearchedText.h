//===- SearchedText.h - How far the search of a text has got ----*- C++ -*-===//

#ifndef VYRE_LIB_ENGINE_SEARCHEDTEXT_H
#define VYRE_LIB_ENGINE_SEARCHEDTEXT_H

#include "Internals.h"
#include "vyre/Engine/LineSearcher.h"

namespace vyre::engine {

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
};

/// A call of the op `search` on `bytes`, for up to `capacity` lines.
inline Call makeSearchCall(const LibraryOpInfo &search, llvm::StringRef bytes,
                           uint32_t capacity) {
  Call call;
  call.arguments[search.ports.front().name] = Argument::view(bytes);
  call.arguments[search.findPort(Port::Role::Capacity)->name] =
      Argument::scalar(capacity);
  return call;
}

} // namespace vyre::engine

#endif // VYRE_LIB_ENGINE_SEARCHEDTEXT_H
