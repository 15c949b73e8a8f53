//===- LineIndex.cpp - Between offsets and lines --------------------------===//

#include "LineIndex.h"
#include "Expansions.h"
#include "vyre/Blocks/Lists.h"
#include "vyre/Blocks/Order.h"
#include "vyre/Blocks/Quads.h"
#include "vyre/Blocks/Scalars.h"

namespace vyre::match {

constexpr uint32_t pieceSize = 128;

U32 markLineFeeds(U32 word) { return markZeroBytes(word ^ 0x0a0a0a0a); }

static Array<U32> countInPieces(Expansion &e, const Array<U8> &text) {
  Array<U32> counts = e.alloc<U32>(text.capacity() / pieceSize + 1, uninit);
  e.launchEach("lines_count", counts.capacity(), [&](Kernel &, U32 piece) {
    U32 count = 0;
    for (uint32_t i = 0; i < pieceSize; i += quadSize)
      for (const U32 &word : text.read().loadWords(piece * pieceSize + i))
        count += popCount(markLineFeeds(word));
    counts.write()[piece] = count;
  });
  return counts;
}

LineIndex::LineIndex(Expansion &e, const Array<U8> &text)
    : text(text),
      numBefore(findPlaces(e, e.getTarget(), countInPieces(e, text))) {}

U32 LineIndex::findLine(U32 offset) const {
  U32 end = min(offset, text.read().length()), piece = end / pieceSize;
  Var<U32> line = numBefore.read()[piece];
  For(piece * pieceSize, end, 4, [&](U32 at) {
    line += popCount(markLineFeeds(text.read().loadWords<U32>(at)) &
                     getLowMask(8 * (end - at)));
  });
  return line;
}

U32 LineIndex::findEnd(U32 line) const {
  U32 length = text.read().length();
  U32 piece = findBoundary(0, length / pieceSize, [&](U32 other) {
    return numBefore.read()[other + 1] <= line;
  });
  Var<U32> numEnded = numBefore.read()[piece], end = length;
  For(0, pieceSize, 4, [&](U32 i) {
    U32 at = piece * pieceSize + i,
        marks = markLineFeeds(text.read().loadWords<U32>(at));
    forEachBit(marks, [&](U32 bit) {
      end = select(numEnded.get() == line, at + bit / 8 + 1, end);
      numEnded += 1;
    });
    If(numEnded > line, [] { Break(); });
  });
  return end;
}

void expandLocateLines(Expansion &e) {
  LineIndex index(e, e.input<U8>("text"));
  Array<U32> places = e.input<U32>("places");
  Array<U32> lines = e.allocLike<U32>(places, uninit),
             starts = e.allocLike<U32>(places, uninit),
             ends = e.allocLike<U32>(places, uninit);
  e.launchEach("lines_locate", places.capacity(), [&](Kernel &, U32 i) {
    If(i >= places.read().length(), [] { Return(); });
    U32 line = index.findLine(places.read()[i]);
    lines.write()[i] = line;
    starts.write()[i] = select(line == 0, 0, index.findEnd(line - 1));
    ends.write()[i] = index.findEnd(line);
  });
  e.replaceWith({lines, starts, ends});
}

} // namespace vyre::match
