//===- LineBatcher.h - Whole lines, a piece at a time -----------*- C++ -*-===//

#ifndef VYRE_LIB_ENGINE_LINEBATCHER_H
#define VYRE_LIB_ENGINE_LINEBATCHER_H

#include "LongLine.h"

namespace vyre::engine {

/// Gathers the lines of one text after another into a batch, while the device
/// searches the batch before. A batch ends with a line, so no match straddles
/// two.
class LineBatcher {
public:
  explicit LineBatcher(LoadedEntry search)
      : search(std::move(search)), longLine(this->search) {}
  LineBatcher(const LineBatcher &) = delete;
  ~LineBatcher();

  /// Takes the next bytes of `text`, which may end anywhere.
  llvm::Error append(const std::shared_ptr<SearchedText> &text,
                     llvm::StringRef bytes);
  /// Ends the last line of `text`, or drops it if the text has a fault.
  llvm::Error close(const std::shared_ptr<SearchedText> &text);
  /// Reports the batch that is running, and starts one of the whole lines so
  /// far.
  llvm::Error submit();
  /// Reports all the whole lines so far.
  llvm::Error flush();

private:
  /// Whole lines of one text. They start where the span before them ends.
  struct Span {
    std::shared_ptr<SearchedText> text;
    bool isBinary;
    size_t end;
    /// The same place in the batch's `kept`, if it has any.
    uint64_t keptEnd = 0;
    /// `searchRunning` sets it.
    uint64_t numLines = 0;
    bool closesText = false;
  };

  struct Batch {
    size_t getWholeSize() const { return spans.empty() ? 0 : spans.back().end; }
    llvm::StringRef getWholeLines() const {
      return {bytes.data(), getWholeSize()};
    }

    std::vector<Span> spans;
    /// The spans, and then the start of a line that has not ended yet.
    llvm::SmallVector<char, 0> bytes;
    /// If the device has the texts already, where; and the whole lines there,
    /// once they are submitted.
    std::shared_ptr<const KeptTexts> kept;
    std::optional<Output> linesOnDevice;
  };

  Span &getLastSpan(const std::shared_ptr<SearchedText> &text);
  /// `bytes` fit in the batch.
  llvm::Error fill(const std::shared_ptr<SearchedText> &text,
                   llvm::StringRef bytes);
  llvm::Error joinRunningOnDevice();
  /// The first and last bytes of a line that matches, and the line's number in
  /// its span.
  struct Match {
    uint32_t start, end, number;
  };
  /// It has a thread of its own, which also counts the lines.
  llvm::Expected<std::vector<Match>> searchRunning();
  llvm::Error retire();
  /// Takes the matches that lie in `span` off the front of `matches`.
  llvm::Error report(const Span &span, llvm::ArrayRef<Match> &matches);

  LoadedEntry search;
  LongLine longLine;
  Batch filling, running;
  std::future<llvm::Expected<std::vector<Match>>> results;
};

} // namespace vyre::engine

#endif // VYRE_LIB_ENGINE_LINEBATCHER_H
