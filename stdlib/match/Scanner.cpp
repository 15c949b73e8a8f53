//===- Scanner.cpp - Running an automaton over a whole text ---------------===//
//
// An invocation walks a chunk with no branch on what it finds, and leaves a
// mark for each quad. The matches are then listed from the marks, and the text
// is read again only between two matches in the same quad.
//
//===----------------------------------------------------------------------===//

#include "Scanner.h"
#include "LineIndex.h"
#include "Pieces.h"
#include "vyre/Blocks/Device.h"
#include "vyre/Blocks/Lists.h"
#include "vyre/Blocks/Quads.h"
#include "vyre/Blocks/Scalars.h"

namespace vyre::match {

constexpr uint32_t quadsPerPiece = 8;

namespace {
class Scanner {
public:
  Scanner(Expansion &e, const Table &table, const Array<U8> &text)
      : e(e), table(table), text(text),
        marks(e.alloc<U32>(text.capacity() / quadSize + 1, uninit)) {}

  /// Gives one word: the state after the text.
  Array<U32> markText();
  /// Takes on the places of another's matches. Its own steps are then wrong, so
  /// all matches get this id.
  void unite(const Scanner &other, uint32_t id);
  Matches listMatches(const Array<U32> &finalState);

private:
  /// Marks what follows the last whole block, and gives the last byte's step.
  U32 markRest(U32 step, U32 start);
  U32 getLastPiece() const {
    return text.read().length() / quadSize / quadsPerPiece;
  }
  std::array<Mark, quadsPerPiece> loadMarks(U32 piece) const;
  U32 countMatches(U32 piece) const;
  /// Visits each accepting step of a piece, and its byte's offset.
  void forEachAccepted(U32 piece,
                       const std::function<void(U32, U32)> &visit) const;

  Expansion &e;
  const Table &table;
  Array<U8> text;
  /// A Mark for each quad. Those after the piece in which the text ends are
  /// never written.
  Array<U32> marks;
  std::optional<uint32_t> onlyId;
};
} // namespace

U32 Scanner::markRest(U32 first, U32 start) {
  U32 rest = text.read().length() - start;
  For(start / quadSize, (getLastPiece() + 1) * quadsPerPiece,
      [&](U32 quad) { marks.write()[quad] = 0; });
  Var<U32> step = first, last = first, word;
  For(0, rest + 1, [&](U32 i) {
    last = step;
    step = table.advance(step, text.read(), start + i);
    Mark mark = {select(i % quadSize == 0, U32(0), word)};
    mark.noteIf(table.accepts(step) && (i < rest || table.looksAhead), step,
                i % quadSize);
    word = mark.word;
    marks.write()[(start + i) / quadSize] = word;
  });
  return last;
}

/// For a table that forgets everything at a line feed: the state after `piece`,
/// or `nowhere` if it has none.
static U32 walkLastLine(const Table &table, const Text &text,
                        const Range &piece) {
  Var<U32> back, lineFeeds, state = nowhere;
  While([&] { return lineFeeds == 0 && back < piece.length; },
        [&] {
          back += quadSize;
          for (const U32 &word : text.read().loadWords(piece.getEnd() - back))
            lineFeeds |= markLineFeeds(word);
        });
  If(lineFeeds != 0, [&] {
    U32 start = (piece.getEnd() - back) & -blockSize;
    state = table.getState(
        walkBlocks(table, /*step=*/0, text, {start, piece.getEnd() - start}));
  });
  return state;
}

Array<U32> Scanner::markText() {
  Array<U32> finalState = e.alloc<U32>(1, uninit);
  auto mark = [&](U32 state, Range blocks, Bool isLast) {
    blocks.length &= -blockSize;
    U32 step = walkBlocks(table, state, {text}, blocks, marks.write());
    If(isLast, [&] {
      finalState.write()[0] = table.getState(markRest(step, blocks.getEnd()));
    });
  };
  if (!table.forgetsLines) {
    Chunks chunks(e, table, {text});
    e.launchEach("match_mark", chunks.getCapacity(), [&](Kernel &, U32 chunk) {
      If(chunk > chunks.getLast(), [] { Return(); });
      mark(chunks.findStart(chunk), chunks.get(chunk),
           chunk == chunks.getLast());
    });
    return finalState;
  }
  Pieces pieces(e, table, {text}, [&](const Range &piece) {
    return walkLastLine(table, {text}, piece);
  });
  e.launchEach("match_mark", pieces.getCapacity(), [&](Kernel &, U32 first) {
    U32 state = pieces.findStart(first);
    If(state == nowhere, [] { Return(); });
    U32 count = pieces.countWalked(first);
    mark(state,
         Range{0, text.read().length()}.slice(first * pieceSize,
                                              count * pieceSize),
         first + count > pieces.getLast());
  });
  return finalState;
}

void Scanner::unite(const Scanner &other, uint32_t id) {
  onlyId = id;
  e.launchEach("match_unite", marks.capacity(), [&](Kernel &, U32 quad) {
    If(quad / quadsPerPiece <= getLastPiece(),
       [&] { marks.write()[quad] |= other.marks.read()[quad]; });
  });
}

std::array<Mark, quadsPerPiece> Scanner::loadMarks(U32 piece) const {
  // Past the buffer's end there are no marks.
  auto words = marks.read().load<quadsPerPiece>(
      select(piece <= getLastPiece(), piece, nowhere) * quadsPerPiece);
  std::array<Mark, quadsPerPiece> loaded;
  for (uint32_t i = 0; i < quadsPerPiece; ++i)
    loaded[i].word = words[i];
  return loaded;
}

// One loop both finds the next quad and walks within one, so that the lanes of
// a subgroup do not wait for each other at every quad.
void Scanner::forEachAccepted(
    U32 piece, const std::function<void(U32, U32)> &visit) const {
  std::array<Mark, quadsPerPiece> loaded = loadMarks(piece);
  Var<U32> quadsLeft, bitsLeft, step, offset;
  for (uint32_t i = 0; i < quadsPerPiece; ++i)
    quadsLeft |= U32(loaded[i].word != 0) << i;
  While([&] { return (quadsLeft.get() | bitsLeft) != 0; },
        [&] {
          If(bitsLeft == 0, [&] {
            U32 quad = piece * quadsPerPiece + trailingZeros(quadsLeft.get());
            quadsLeft &= quadsLeft - 1;
            Mark mark = {marks.read()[quad]};
            U32 position = trailingZeros(mark.getBits());
            step = mark.getFirstStep();
            offset = quad * quadSize + position;
            bitsLeft = mark.getBits() >> position;
          }).Else([&] {
            offset += 1;
            step = table.advance(step, text.read(), offset);
          });
          If(bitsLeft % 2 != 0, [&] { visit(step, offset); });
          bitsLeft >>= 1;
        });
}

U32 Scanner::countMatches(U32 piece) const {
  Var<U32> count;
  if (table.lists && !onlyId)
    forEachAccepted(piece, [&](U32 step, U32) {
      count = addSaturating(count.get(), table.countIds(step));
    });
  else
    for (const Mark &mark : loadMarks(piece))
      count += popCount(mark.getBits());
  return count;
}

Matches Scanner::listMatches(const Array<U32> &finalState) {
  U64 capacity(e.requiredScalar<U32>("capacity"));
  Matches matches = {e.alloc<U32>(capacity, uninit),
                     e.alloc<U32>(capacity, uninit), e.alloc<U32>(1, uninit),
                     finalState};
  auto write = [&](Kernel &, U32 piece, Value before) {
    Var<U32> place = U32::fromValue(before);
    forEachAccepted(piece, [&](U32 step, U32 offset) {
      auto put = [&](U32 id) {
        matches.ends.write()[place] = offset + (table.looksAhead ? 0 : 1);
        matches.ids.write()[place] = id;
      };
      if (onlyId) {
        put(*onlyId);
        place = addSaturating(place.get(), U32(1));
        return;
      }
      If(place < matches.ends.write().length(), [&] {
        table.forEachId(step, [&](U32 id) {
          put(id);
          place += 1;
        });
      }).Else([&] {
        place = addSaturating(place.get(), table.countIds(step));
      });
    });
    If(piece == getLastPiece(), [&] { matches.count.write()[0] = place; });
  };
  scanPieces(
      e, e.getTarget(), "match_list",
      divideCeil(marks.capacity(), quadsPerPiece), getSaturatingSum(),
      [&](U32 piece) { return countMatches(piece).toValue(); }, write);
  return matches;
}

Verdict Matches::judge() const {
  return judgeCount(count.read()[0], ends.read().length());
}

Matches scanText(Expansion &e, const Table &table,
                 const std::optional<Array<U8>> &text) {
  Scanner scanner(e, table, text ? *text : e.input<U8>("text"));
  return scanner.listMatches(scanner.markText());
}

Matches scanBranches(Expansion &e, std::span<const Branch> branches,
                     uint32_t id) {
  Scanner all(e, branches.front().table, branches.front().text);
  Array<U32> finalState = all.markText();
  for (const Branch &branch : branches.subspan(1)) {
    Scanner scanner(e, branch.table, branch.text);
    scanner.markText();
    all.unite(scanner, id);
  }
  return all.listMatches(finalState);
}

} // namespace vyre::match
