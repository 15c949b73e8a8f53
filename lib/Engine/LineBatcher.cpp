//===- LineBatcher.cpp - Whole lines, a piece at a time -------------------===//

#include "LineBatcher.h"

#include <cstring>

using namespace llvm;

namespace vyre::engine {

static uint64_t countLineFeeds(StringRef bytes) {
  // A block has a fixed size and a count that fits in a byte, so that compilers
  // vectorise its loop with a lane for each byte.
  constexpr size_t blockSize = 128;
  uint64_t count = 0;
  for (; bytes.size() >= blockSize; bytes = bytes.drop_front(blockSize)) {
    uint8_t numInBlock = 0;
    for (char byte : std::span<const char, blockSize>(bytes.data(), blockSize))
      numInBlock += byte == '\n';
    count += numInBlock;
  }
  return count + bytes.count('\n');
}

/// The offset after the last line feed, or 0 if there is none.
static size_t findLastLineStart(StringRef bytes) {
  const void *last = memrchr(bytes.data(), '\n', bytes.size());
  return last ? static_cast<const char *>(last) - bytes.data() + 1 : 0;
}

LineBatcher::~LineBatcher() {
  if (results.valid())
    consumeError(results.get().takeError());
}

//===----------------------------------------------------------------------===//
// Filling
//===----------------------------------------------------------------------===//

LineBatcher::Span &
LineBatcher::getLastSpan(const std::shared_ptr<SearchedText> &text) {
  std::vector<Span> &spans = filling.spans;
  if (spans.empty() || spans.back().text != text ||
      spans.back().isBinary != text->isBinary)
    spans.push_back({text, text->isBinary, filling.getWholeSize()});
  return spans.back();
}

Error LineBatcher::fill(const std::shared_ptr<SearchedText> &text,
                        StringRef bytes) {
  if (size_t wholeSize = findLastLineStart(bytes)) {
    Span &span = getLastSpan(text);
    span.end = filling.bytes.size() + wholeSize;
    span.keptEnd = text->keptOffset + wholeSize;
  }
  filling.bytes.append(bytes.begin(), bytes.end());
  if (filling.bytes.size() < search.state->getPieceSize())
    return Error::success();
  if (filling.getWholeSize() != 0)
    return submit();
  // A long line is reported as soon as it ends, so nothing may be due before
  // it.
  if (Error error = flush())
    return error;
  Error error =
      longLine.append(*text, {filling.bytes.data(), filling.bytes.size()});
  filling.bytes.clear();
  return error;
}

Error LineBatcher::append(const std::shared_ptr<SearchedText> &text,
                          StringRef bytes) {
  // A batch is either sent to the device or taken from one buffer there.
  if (text->kept != filling.kept && !filling.bytes.empty())
    if (Error error = submit())
      return error;
  filling.kept = text->kept;
  while (!bytes.empty() && !text->isSettled()) {
    bool isLong = longLine.isOpen();
    StringRef part = bytes.take_front(
        isLong ? std::min(bytes.find('\n'), bytes.size()) + 1
               : search.state->getPieceSize() - filling.bytes.size());
    bytes = bytes.drop_front(part.size());
    if (Error error = isLong ? longLine.append(*text, part) : fill(text, part))
      return error;
    text->keptOffset += part.size();
  }
  return Error::success();
}

Error LineBatcher::close(const std::shared_ptr<SearchedText> &text) {
  // Empty texts take no room in a batch, but their receivers do.
  constexpr size_t mostSpans = 1 << 16;
  if (longLine.isOpen() || filling.bytes.size() > filling.getWholeSize())
    if (Error error = append(text, "\n"))
      return error;
  longLine.discard();
  filling.bytes.truncate(filling.getWholeSize());
  getLastSpan(text).closesText = true;
  return filling.spans.size() >= mostSpans ? submit() : Error::success();
}

//===----------------------------------------------------------------------===//
// Running
//===----------------------------------------------------------------------===//

Error LineBatcher::joinRunningOnDevice() {
  std::vector<KeptTexts::Lines> parts;
  for (size_t start = 0; const Span &span : running.spans)
    if (size_t size = span.end - std::exchange(start, span.end))
      parts.push_back({uint32_t(span.keptEnd - size), uint32_t(span.keptEnd),
                       span.isBinary});
  return running.kept->join(parts).moveInto(running.linesOnDevice);
}

Error LineBatcher::submit() {
  if (Error error = retire())
    return error;
  std::swap(filling, running);
  filling.bytes.assign(running.bytes.begin() + running.getWholeSize(),
                       running.bytes.end());
  filling.kept = running.kept;
  if (running.getWholeSize() == 0)
    return retire();
  if (running.kept)
    if (Error error = joinRunningOnDevice())
      return error;
  results = std::async(search.state->getLaunchPolicy(),
                       [this] { return searchRunning(); });
  return Error::success();
}

Error LineBatcher::flush() {
  if (Error error = submit())
    return error;
  return retire();
}

Expected<std::vector<LineBatcher::Match>> LineBatcher::searchRunning() {
  StringRef bytes = running.getWholeLines();
  uint32_t numLines = 0;
  for (size_t start = 0; Span &span : running.spans) {
    span.numLines =
        countLineFeeds(bytes.slice(std::exchange(start, span.end), span.end));
    numLines += span.numLines;
  }
  Expected<Output> words =
      findEnds(search,
               running.linesOnDevice ? viewOutput(*running.linesOnDevice)
                                     : Argument::view(bytes),
               numLines, /*keepsEnds=*/false);
  if (!words)
    return words.takeError();

  std::vector<Match> matches;
  matches.reserve(words->bytes.size() / sizeof(uint32_t));
  auto span = running.spans.begin();
  uint32_t start = 0, number = 0;
  for (uint32_t end :
       ArrayRef(reinterpret_cast<const uint32_t *>(words->bytes.data()),
                words->bytes.size() / sizeof(uint32_t))) {
    // Another automaton has given this line.
    if (end < start)
      continue;
    for (; end >= span->end; number = 0)
      start = span++->end;
    number +=
        countLineFeeds(bytes.slice(std::exchange(start, end + 1), end + 1));
    matches.push_back(
        {uint32_t(findLastLineStart(bytes.take_front(end))), end, number});
  }
  return matches;
}

//===----------------------------------------------------------------------===//
// Reporting
//===----------------------------------------------------------------------===//

Error LineBatcher::report(const Span &span, ArrayRef<Match> &matches) {
  constexpr size_t mostLinesAtOnce = 4096;
  SearchedText &text = *span.text;
  StringRef bytes = running.getWholeLines();
  std::vector<LineSearcher::Line> lines;
  uint64_t numBefore = text.numLinesSearched;
  text.numLinesSearched += span.numLines;
  while (!matches.empty() && matches.front().end < span.end) {
    auto [start, end, number] = matches.consume_front();
    if (!text.countMatch(span.isBinary))
      continue;
    lines.push_back({numBefore + number, bytes.slice(start, end + 1)});
    if (lines.size() < mostLinesAtOnce)
      continue;
    if (Error error = text.receiver.takeLines(lines))
      return error;
    lines.clear();
  }
  if (!lines.empty())
    if (Error error = text.receiver.takeLines(lines))
      return error;
  if (!span.closesText)
    return Error::success();
  return text.fault ? text.receiver.takeSummary(makeError(*text.fault))
                    : text.receiver.takeSummary(text.summary);
}

Error LineBatcher::retire() {
  std::vector<Match> matches;
  if (results.valid())
    if (Error error = results.get().moveInto(matches))
      return error;
  ArrayRef<Match> rest = matches;
  for (const Span &span : running.spans)
    if (Error error = report(span, rest))
      return error;
  running.spans.clear();
  running.kept.reset();
  running.linesOnDevice.reset();
  return Error::success();
}

} // namespace vyre::engine
