//===- LineSearcher.h - The lines of many texts that match ------*- C++ -*-===//

#ifndef VYRE_ENGINE_LINESEARCHER_H
#define VYRE_ENGINE_LINESEARCHER_H

#include "vyre/Engine/Engine.h"

namespace vyre::engine {

/// Selects lines as grep does. It gathers small texts into batches, streams
/// large ones, and inflates compressed ones. See docs/engine.md. After an error
/// from one of its functions it can only be destroyed.
class LineSearcher {
public:
  /// A line that has a match. One that is longer than a piece may come in
  /// parts.
  struct Line {
    /// From 1.
    uint64_t number;
    /// With its line end. It lasts only as long as the call that it is given
    /// to.
    llvm::StringRef bytes;
    bool isFirstPart = true;
  };

  struct Summary {
    uint64_t numMatchingLines = 0;
    /// Whether a line matched after the text had turned out to be binary. Such
    /// a line is not given to `takeLines`.
    bool hasBinaryMatch = false;
  };

  /// Its functions are called on the caller's thread, in the order of the
  /// texts.
  struct Receiver {
    /// If it is null, the lines are only counted. Otherwise the search of a
    /// text may stop at a binary match.
    std::function<llvm::Error(llvm::ArrayRef<Line>)> takeLines;
    /// Called last, with the summary or the reason why the search of this text
    /// stopped early.
    std::function<llvm::Error(llvm::Expected<Summary>)> takeSummary;
  };

  /// Whether `op` can select lines.
  static bool supports(const LibraryOpInfo &op);
  /// The `configuration` has the op's patterns, and flags such as
  /// `ignore_case`.
  static llvm::Expected<LineSearcher> create(Engine &engine,
                                             const LibraryOpInfo &op,
                                             OpConfiguration configuration);
  LineSearcher(LineSearcher &&) noexcept;
  LineSearcher &operator=(LineSearcher &&) noexcept;
  ~LineSearcher();

  /// Reads a text. This call, a later one, or `finish` calls `receiver`. With
  /// `awaitInput`, which is as in `Call`, no line waits long for a slow input.
  llvm::Error add(const ReadFunction &read, Receiver receiver,
                  const std::function<bool()> &awaitInput = nullptr);
  /// Gives out everything that is still due. More texts may follow.
  llvm::Error finish();

private:
  class Feeder;
  explicit LineSearcher(std::unique_ptr<Feeder> feeder);

  std::unique_ptr<Feeder> feeder;
};

} // namespace vyre::engine

#endif // VYRE_ENGINE_LINESEARCHER_H
