//===- LongLine.h - A line that is longer than a piece ----------*- C++ -*-===//

#ifndef VYRE_LIB_ENGINE_LONGLINE_H
#define VYRE_LIB_ENGINE_LONGLINE_H

#include "SearchedText.h"

#include <cstdio>

namespace vyre::engine {

/// Searches such a line a piece at a time, and carries the automaton's state
/// from each to the next. Whether the line matches is known only at its end, so
/// its earlier pieces wait in a temporary file if the receiver may want them.
class LongLine {
public:
  explicit LongLine(const LoadedEntry &search) : search(search) {}

  /// Whether a line has begun and not ended.
  bool isOpen() const { return size != 0; }
  /// Takes the line's next bytes. If they end with a line feed, which is the
  /// only place for one, it reports the line to `text`.
  llvm::Error append(SearchedText &text, llvm::StringRef bytes);
  void discard();

private:
  struct Programs {
    Program partial, last;
  };
  struct FileCloser {
    void operator()(std::FILE *file) const { std::fclose(file); }
  };

  /// Null if the patterns cannot take a line in pieces.
  const Programs *getPrograms();
  /// Gives the first output of `program` for `piece`.
  llvm::Expected<std::string> run(const Program &program, bool resumes);
  llvm::Error searchPiece(SearchedText &text, const Program &partial);
  llvm::Error searchLastPiece(SearchedText &text);
  std::error_code setPieceAside();
  llvm::Error giveOut(SearchedText &text);

  const LoadedEntry &search;
  /// They are compiled for the first long line, since most texts have none.
  std::optional<Programs> programs;
  bool hasCompiled = false;

  uint64_t size = 0;
  /// What has not been searched yet, and the state before it.
  std::string piece;
  uint32_t state = 0;
  std::unique_ptr<std::FILE, FileCloser> earlierPieces;
};

} // namespace vyre::engine

#endif // VYRE_LIB_ENGINE_LONGLINE_H
