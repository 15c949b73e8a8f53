//===- InflatedPiece.cpp - Text that is searched where it lies ------------===//

#include "InflatedPiece.h"

#include "TextFormats.h"

using namespace llvm;

namespace vyre::engine {

Error InflatedPiece::endLinesAtNuls(uint64_t base) {
  Expected<std::vector<Output>> outputs = runWhereDataLies(
      *engine, "buffer.find_byte",
      {{"data", viewOutput(bytes)}, {"byte", Argument::scalar(uint8_t(0))}});
  if (!outputs)
    return outputs.takeError();
  std::vector<uint32_t> firstNul;
  if (Error error = fetchWords(outputs->front()).moveInto(firstNul))
    return error;
  if (firstNul.front() == UINT32_MAX)
    return Error::success();
  binaryStart =
      std::max(alignDown(base + firstNul.front(), textBlockSize), base) - base;
  return replaceNuls(*engine, bytes).moveInto(replaced);
}

Expected<InflatedPiece::Located>
InflatedPiece::locate(ArrayRef<uint32_t> places) const {
  Expected<std::vector<Output>> outputs = runWhereDataLies(
      *engine, "match.locate_lines",
      {{"text", viewOutput(getLines())}, {"places", Argument::array(places)}});
  if (!outputs)
    return outputs.takeError();
  Located located;
  for (auto [output, words] :
       zip_equal(*outputs,
                 std::array{&located.indices, &located.starts, &located.ends}))
    if (Error error = fetchWords(output).moveInto(*words))
      return error;
  return located;
}

Expected<InflatedPiece> InflatedPiece::survey(Engine &engine,
                                              SearchedText &text, Output bytes,
                                              uint64_t base,
                                              uint64_t mostLines) {
  uint32_t size = bytes.getSize();
  InflatedPiece piece(engine, text, std::move(bytes));
  if (size <= formatHeadSize)
    return piece;
  if (Error error = piece.endLinesAtNuls(base))
    return error;
  Expected<Located> outer = piece.locate({formatHeadSize, size});
  if (!outer)
    return outer.takeError();
  if (outer->indices.back() >= mostLines)
    return InflatedPiece(engine, text, std::move(piece.bytes));
  piece.middleStart = outer->ends.front();
  piece.linesBeforeStart = outer->indices.front() + 1;
  piece.middleEnd = outer->starts.back();
  piece.linesBeforeEnd = outer->indices.back();
  return piece;
}

void InflatedPiece::advanceTo(uint32_t offset) {
  next = offset;
  text->isBinary |= next > binaryStart;
}

Expected<size_t> InflatedPiece::read(MutableArrayRef<char> room) {
  room = room.take_front((next < middleStart ? middleStart : bytes.getSize()) -
                         next);
  if (Error error = fetch(bytes, next, room))
    return error;
  advanceTo(next + room.size());
  return room.size();
}

Error InflatedPiece::giveLines(ArrayRef<uint32_t> places) const {
  Expected<Located> located = locate(places);
  if (!located)
    return located.takeError();
  Expected<Output> copied =
      copyRanges(*engine, getLines(), located->starts, located->ends);
  if (!copied)
    return copied.takeError();
  SmallVector<char, 0> joined;
  joined.resize_for_overwrite(copied->getSize());
  if (Error error = fetch(*copied, 0, joined))
    return error;

  std::vector<LineSearcher::Line> lines;
  const char *line = joined.data();
  for (auto [index, start, end] :
       zip_equal(located->indices, located->starts, located->ends)) {
    lines.push_back({text->numLinesSearched + (index - linesBeforeStart) + 1,
                     {line, end - start}});
    line += end - start;
  }
  return text->receiver.takeLines(lines);
}

Error InflatedPiece::searchMiddle(const LoadedEntry &search) {
  constexpr uint64_t mostAtOnce = 1 << 18;
  // The bytes on either side are searched too, and their matches ignored.
  Expected<Output> ends =
      findEnds(search, viewOutput(getLines()), linesBeforeEnd + 1,
               /*keepsEnds=*/bool(bytes.resident));
  if (!ends)
    return ends.takeError();
  uint32_t leastEnd = middleStart;
  for (uint64_t first = 0;
       first < ends->getSize() / sizeof(uint32_t) && !text->isSettled();
       first += mostAtOnce) {
    std::vector<uint32_t> found, wanted;
    if (Error error = fetchWords(*ends, first, mostAtOnce).moveInto(found))
      return error;
    for (uint32_t end : found) {
      if (end < leastEnd || end >= middleEnd)
        continue;
      leastEnd = end + 1;
      if (text->countMatch(text->isBinary || end >= binaryStart))
        wanted.push_back(end);
    }
    if (!wanted.empty())
      if (Error error = giveLines(wanted))
        return error;
  }
  text->numLinesSearched += linesBeforeEnd - linesBeforeStart;
  advanceTo(middleEnd);
  return Error::success();
}

} // namespace vyre::engine
