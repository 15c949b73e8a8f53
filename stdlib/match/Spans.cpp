//===- Spans.cpp - Leftmost-first matches that do not overlap -------------===//
//
// The backward automaton runs over the reversed text as any other does, and
// leaves for each quad its state and whether a match may start in it.
// Positions and quads count from the text's end, so going forwards, they
// descend.
//
// An invocation then tries each piece forwards, as if no match were under way
// where it begins. It skips the quads in which nothing starts, and works out
// the states within the others again. Where the piece before ends within a
// match, the piece is followed from that node too, until it falls into step
// with its try. If every piece does, the tries' exits were right. Otherwise
// groups of pieces are followed from every node that is viable at their start,
// and the maps from entry to exit are composed.
//
//===----------------------------------------------------------------------===//

#include "Spans.h"
#include "Chunks.h"
#include "Expansions.h"
#include "SpanMarks.h"
#include "vyre/Blocks/Lists.h"
#include "vyre/Blocks/Quads.h"
#include "vyre/Blocks/Scalars.h"

#include "Quirks.h"

namespace vyre::match {

using automata::SpanFinder;

Text reverseText(Program &p, const Array<U8> &text) {
  Text reversed = {
      text,
      p.alloc<U8>(divideCeil(text.capacity(), Text::bandSize) * Text::bandSize,
                  uninit)};
  Array<U8> &bytes = *reversed.interleaved;
  p.launchEach(
      "spans_reverse", bytes.capacity() / quadSize, [&](Kernel &, U32 quad) {
        // Walks take whole blocks, and go past the end.
        If(quad / (blockSize / quadSize) > text.read().length() / blockSize,
           [] { Return(); });
        // Before the text's start, offsets wrap to where there are only zeros.
        U32 end = text.read().length() - quad * quadSize;
        std::vector<U32> words;
        for (uint32_t i = 0; i <= 4; ++i)
          words.push_back(text.read().loadWords<U32>((end & ~3U) - 4 * i));
        bytes.write().storeWords(
            reversed.locate(quad * quadSize), U32x4::generate([&](unsigned i) {
              return swapBytes(shiftAcross(words[i + 1], words[i], 8 * end));
            }));
      });
  return reversed;
}

Spans::Spans(Program &p, U64 capacity)
    : starts(p.alloc<U32>(capacity, uninit)),
      ends(p.alloc<U32>(capacity, uninit)), ids(p.alloc<U32>(capacity, uninit)),
      count(p.alloc<U32>(1)) {}

namespace {
/// What a walk tells its caller. A decoy's matches are left out.
struct Visitor {
  std::function<void(U32 offset)> start = [](U32) {};
  std::function<void(U32 offset, U32 id)> end = [](U32, U32) {};
};

struct Quad {
  /// The offset in the text of the first position.
  U32 lastOffset;
  /// For each position, its state, and above that the byte before it.
  Input<U32> positions;
  /// A bit for each position at which a match may start.
  U32 starts;
};

/// What a walk over a piece gives.
struct Crossing {
  /// The node that reads the piece's last byte, if a match does.
  U32 exit;
  /// The matches that start in the piece.
  U32 count;
  VYRE_FIELDS(Crossing, exit, count)
};

class SpanSearch {
public:
  SpanSearch(Expansion &e, const Text &text, const SpanFinder &finder);
  void appendTo(Spans &spans);

private:
  void tryPieces();
  /// Takes each piece's entry to be the exit of the try before it. Gives a word
  /// that is 0 if that was right.
  Array<U32> guessEntries();
  void mendEntries(const Array<U32> &isWrong);

  /// The rest is for the body of a `launch`. Here pieces count forwards.
  U32 getLength() const { return text.getLength(); }
  U32 getLastPiece() const { return getLength() / pieceSize; }
  Range getQuads(U32 piece) const {
    return Range{0, getLength() / quadSize + 1}.slice(
        (getLastPiece() - piece) * quadsPerPiece, quadsPerPiece);
  }
  U32 getMark(U32 quad) const {
    return marks.quads.read()[text.locate(quad * quadSize) / quadSize];
  }
  U32 getState(U32 quad) const {
    return table.backward.getState(getMark(quad));
  }
  Quad loadQuad(Kernel &k, U32 quad) const;
  void walkQuad(const Quad &quad, Var<U32> &node, const Visitor &visitor) const;
  /// Gives the exit.
  U32 walk(Kernel &k, U32 piece, U32 entry, const Visitor &visitor) const;
  /// It walks only until it is in step with the piece's try.
  Crossing cross(Kernel &k, U32 piece, U32 entry) const;
  /// Records a piece's entry and its count, and gives its exit.
  U32 enter(Kernel &k, U32 piece, U32 entry);

  static constexpr uint32_t quadsPerPiece = pieceSize / quadSize;

  Expansion &e;
  Text text;
  SpanTable table;
  SpanMarks marks;
  U64 numPieces;
  Array<Crossing> tries;
  Array<U32> entries, counts;
};
} // namespace

SpanSearch::SpanSearch(Expansion &e, const Text &text, const SpanFinder &finder)
    : e(e), text(text), table(e, finder), marks(markStarts(e, table, text)),
      numPieces(text.getCapacity() / pieceSize + 1),
      tries(e.alloc<Crossing>(numPieces, uninit)),
      entries(e.alloc<U32>(numPieces, uninit)),
      counts(e.alloc<U32>(numPieces)) {}

Quad SpanSearch::loadQuad(Kernel &k, U32 quad) const {
  const Table &backward = table.backward;
  Buffer<U32> positions = k.local<U32>(quadSize, uninit);
  U32x4 bytes = text.read().loadWords(text.locate(quad * quadSize));
  U32 step = table.getStep(getState(quad)), starts = 0;
  for (uint32_t i = 0; i < quadSize; ++i) {
    U32 byte = getByte(bytes[i / 4], i % 4);
    positions[i] = backward.getState(step) | byte << 16;
    starts |= U32(backward.accepts(step)) << i;
    step = backward.follow(step, backward.classify(byte));
  }
  return {getLength() - quad * quadSize, positions, starts};
}

void SpanSearch::walkQuad(const Quad &quad, Var<U32> &node,
                          const Visitor &visitor) const {
  Var<U32> numLeft = min(quad.lastOffset, quadSize - 1) + 1;
  Loop([&] {
    numLeft = select(node == SpanFinder::noChoice,
                     32 - leadingZeros(quad.starts & getLowMask(numLeft.get())),
                     numLeft);
    If(numLeft == 0, [] { Break(); });
    numLeft -= 1;
    U32 offset = quad.lastOffset - numLeft, position = quad.positions[numLeft],
        state = position & 0xffff;
    U32 kind = table.getKindBefore(
        select(offset == 0, Table::numBytes, position >> 16));
    auto isShown = [](U32 choice) {
      return (choice & SpanFinder::isSilent) == 0;
    };
    Var<U32> choice;
    If(node != SpanFinder::noChoice,
       [&] { choice = table.chooseNext(node, state, kind); });
    Bool hasEnded = choice >= SpanFinder::endsMatch;
    If(hasEnded && isShown(choice),
       [&] { visitor.end(offset, choice - SpanFinder::endsMatch); });
    If(hasEnded || node == SpanFinder::noChoice, [&] {
      choice = table.chooseStart(state, kind);
      Bool isEmpty = choice >= SpanFinder::endsMatch;
      If(choice != SpanFinder::noChoice && isShown(choice) &&
             !(isEmpty && hasEnded),
         [&] {
           visitor.start(offset);
           If(isEmpty,
              [&] { visitor.end(offset, choice - SpanFinder::endsMatch); });
         });
      choice =
          select(isEmpty, SpanFinder::noChoice, choice & ~SpanFinder::isSilent);
    });
    node = choice;
  });
}

// Skipping is a loop of its own, so that the lanes of a subgroup come to the
// quads that need work together.
U32 SpanSearch::walk(Kernel &k, U32 piece, U32 entry,
                     const Visitor &visitor) const {
  Range quads = getQuads(piece);
  Var<U32> node = entry, end = quads.getEnd();
  Loop([&] {
    While(
        [&] {
          return node == SpanFinder::noChoice && end > quads.start &&
                 !table.backward.accepts(getMark(end - 1));
        },
        [&] { end -= 1; });
    If(end == quads.start, [] { Break(); });
    end -= 1;
    walkQuad(loadQuad(k, end), node, visitor);
  });
  return node;
}

Crossing SpanSearch::cross(Kernel &k, U32 piece, U32 entry) const {
  Range quads = getQuads(piece);
  Crossing tried = tries.read()[piece];
  Var<U32> node = entry, triedNode = SpanFinder::noChoice, count = tried.count,
           end = quads.getEnd();
  While([&] { return node.get() != triedNode && end > quads.start; },
        [&] {
          end -= 1;
          Quad quad = loadQuad(k, end);
          walkQuad(quad, node, {.start = [&](U32) { count += 1; }});
          walkQuad(quad, triedNode, {.start = [&](U32) { count -= 1; }});
        });
  return {select(node.get() == triedNode, tried.exit, node), count};
}

U32 SpanSearch::enter(Kernel &k, U32 piece, U32 entry) {
  Crossing crossing = cross(k, piece, entry);
  entries.write()[piece] = entry;
  counts.write()[piece] = crossing.count;
  return crossing.exit;
}

/// Calls `body` for each of the workgroup's indices that is wanted. Those are
/// often few, so they are gathered, to keep few subgroups busy.
static void gatherWanted(Kernel &k, U32 index, Bool isWanted,
                         const std::function<void(U32 index)> &body) {
  Buffer<U32> wanted = k.shared<U32>(k.getNumInvocations(), uninit),
              count = k.shared<U32>(1);
  If(isWanted, [&] { wanted[count.atomicAdd(0, 1)] = index; });
  k.barrier(Ordered::Workgroup);
  If(k.localIndex() < count[0], [&] { body(wanted[k.localIndex()]); });
}

void SpanSearch::tryPieces() {
  e.launchEach("spans_try", numPieces, [&](Kernel &k, U32 index) {
    Bool hasStart = marks.pieces.read()[getLastPiece() - index] != 0;
    If(!hasStart,
       [&] { tries.write()[index] = Crossing{SpanFinder::noChoice, 0}; });
    gatherWanted(k, index, hasStart, [&](U32 piece) {
      Var<U32> count;
      U32 exit = walk(k, piece, SpanFinder::noChoice,
                      {.start = [&](U32) { count += 1; }});
      tries.write()[piece] = Crossing{exit, count};
    });
  });
}

Array<U32> SpanSearch::guessEntries() {
  Array<U32> isWrong = e.alloc<U32>(1);
  e.launchEach("spans_guess", numPieces, [&](Kernel &k, U32 piece) {
    If(piece > getLastPiece(), [] { Return(); });
    // Before the first piece, the load gives 0, which is no node.
    U32 exit = enter(k, piece, tries.read()[piece - 1].exit);
    If(exit != tries.read()[piece].exit,
       [&] { isWrong.write().atomicStore(0, 1); });
  });
  return isWrong;
}

void SpanSearch::mendEntries(const Array<U32> &isWrong) {
  // Groups grow with the number of their entries, which keeps both their work
  // and their scratch in proportion to the text.
  constexpr uint32_t entriesPerPiece = 16, maxGroupSize = 16;
  uint32_t groupSize =
      e.getTarget().heeds(format::Quirk::CutsLoops)
          ? 1
          : std::min(table.width / entriesPerPiece, maxGroupSize);
  U64 numGroups = divideCeil(numPieces, groupSize);
  auto getPieces = [&](U32 group) {
    If(group > getLastPiece() / groupSize, [] { Return(); });
    return Range{0, getLastPiece() + 1}.slice(group * groupSize, groupSize);
  };
  // No match is under way where the text begins.
  auto getEntry = [&](U32 piece, U32 number) {
    Var<U32> node = SpanFinder::noChoice;
    If(piece != 0, [&] {
      U32 state = getState(getQuads(piece).getEnd());
      node = table.getNode(
          state, select(number <= table.countViable(state), number, 0));
    });
    return node.get();
  };

  Array<U32> maps = e.alloc<U32>(numGroups * table.width, uninit);
  e.launchEach("spans_map", maps.capacity(), [&](Kernel &k, U32 i) {
    returnIfClosed(isWrong);
    maps.write()[i] = 0;
    Range pieces = getPieces(i / table.width);
    Var<U32> node = getEntry(pieces.start, i % table.width);
    If(node == SpanFinder::noChoice && i % table.width != 0, [] { Return(); });
    For(pieces.start, pieces.getEnd(),
        [&](U32 piece) { node = cross(k, piece, node).exit; });
    maps.write()[i] =
        table.getNumber(getState(getQuads(pieces.getEnd() - 1).start), node);
  });
  Array<U32> numbers =
      composeMaps(e, maps, numGroups, table.width, /*start=*/0, isWrong);
  e.launchEach("spans_mend", numGroups, [&](Kernel &k, U32 group) {
    returnIfClosed(isWrong);
    Range pieces = getPieces(group);
    Var<U32> node = getEntry(pieces.start, numbers.read()[group]);
    For(pieces.start, pieces.getEnd(),
        [&](U32 piece) { node = enter(k, piece, node); });
  });
}

void SpanSearch::appendTo(Spans &spans) {
  tryPieces();
  mendEntries(guessEntries());
  Array<U32> places = findPlaces(e, e.getTarget(), counts);
  auto getPlace = [&](U32 piece) {
    return addSaturating<uint32_t>(spans.count.read()[0], places.read()[piece]);
  };
  auto list = [&](Kernel &k, U32 piece) {
    Var<U32> place = getPlace(piece);
    walk(k, piece, entries.read()[piece],
         {.start =
              [&](U32 offset) {
                spans.starts.write()[place] = offset;
                place = addSaturating(place.get(), U32(1));
              },
          .end =
              [&](U32 offset, U32 id) {
                spans.ends.write()[place - 1] = offset;
                spans.ids.write()[place - 1] = id;
              }});
  };
  e.launchEach("spans_list", numPieces, [&](Kernel &k, U32 index) {
    U32 piece = min(index, getLastPiece());
    gatherWanted(k, index,
                 index == piece &&
                     (entries.read()[piece] | counts.read()[piece]) != 0,
                 [&](U32 wanted) { list(k, wanted); });
  });
  spans.count = computeWord(e, [&] {
    return addSaturating<uint32_t>(getPlace(getLastPiece()),
                                   counts.read()[getLastPiece()]);
  });
}

void Spans::find(Expansion &e, const Text &reversed, const SpanFinder &finder) {
  SpanSearch(e, reversed, finder).appendTo(*this);
}

void expandRegexSpans(Expansion &e) {
  auto compiled =
      automata::compileSpanFinder(e.texts("patterns"), e.flag("ignore_case"));
  if (const auto *error = std::get_if<std::string>(&compiled))
    return emit::error(*error);
  U32 capacity = e.requiredScalar<U32>("capacity");
  Spans spans(e, U64(capacity));
  spans.find(e, reverseText(e, e.input<U8>("text")),
             std::get<SpanFinder>(compiled));
  Array<U32> status =
      conclude(e, {&spans.starts, &spans.ends, &spans.ids}, [&] {
        return judgeCount(spans.count.read()[0], capture(capacity));
      });
  e.replaceWith({spans.starts, spans.ends, spans.ids, status});
}

} // namespace vyre::match
