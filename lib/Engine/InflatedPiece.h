//===- InflatedPiece.h - Text that is searched where it lies ----*- C++ -*-===//

#ifndef VYRE_LIB_ENGINE_INFLATEDPIECE_H
#define VYRE_LIB_ENGINE_INFLATEDPIECE_H

#include "SearchedText.h"

namespace vyre::engine {

/// What one run of a decompressor gave, which stays on the device. Its *middle*
/// is whole lines, which are searched there, and only those that match come to
/// the host. The bytes on either side are read, to be joined to those of the
/// pieces before and after. So are enough to tell a text's format.
class InflatedPiece {
public:
  /// `bytes` start at `base` in `text`. With more lines than `mostLines`, whose
  /// results might not fit in a buffer, they have no middle.
  static llvm::Expected<InflatedPiece> survey(Engine &engine,
                                              SearchedText &text, Output bytes,
                                              uint64_t base,
                                              uint64_t mostLines);

  bool isDone() const { return next == bytes.getSize(); }
  bool isAtMiddle() const { return next == middleStart && next < middleEnd; }
  /// Gives the next bytes, up to the middle or the end.
  llvm::Expected<size_t> read(llvm::MutableArrayRef<char> room);
  /// The text's earlier lines must all have been reported.
  llvm::Error searchMiddle(const LoadedEntry &search);

private:
  InflatedPiece(Engine &engine, SearchedText &text, Output bytes)
      : engine(&engine), text(&text), bytes(std::move(bytes)) {}

  /// The lines that some places lie in, as `match.locate_lines` gives them.
  struct Located {
    std::vector<uint32_t> indices, starts, ends;
  };

  llvm::Error endLinesAtNuls(uint64_t base);
  llvm::Expected<Located> locate(llvm::ArrayRef<uint32_t> places) const;
  llvm::Error giveLines(llvm::ArrayRef<uint32_t> places) const;
  void advanceTo(uint32_t offset);
  const Output &getLines() const { return replaced ? *replaced : bytes; }

  Engine *engine;
  SearchedText *text;
  Output bytes;
  /// If `bytes` have NULs, a copy with line feeds in their places.
  std::optional<Output> replaced;

  /// Offsets: how far it has been read or searched, where the text becomes
  /// binary, and the bounds of the middle.
  uint32_t next = 0, binaryStart = UINT32_MAX, middleStart = 0, middleEnd = 0;
  /// The number of lines that end before each of those bounds.
  uint32_t linesBeforeStart = 0, linesBeforeEnd = 0;
};

} // namespace vyre::engine

#endif // VYRE_LIB_ENGINE_INFLATEDPIECE_H
