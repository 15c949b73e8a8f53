//===- Spans.cpp - Leftmost-first matches that do not overlap -------------===//
//
// The backward automaton runs over the reversed text as any other does, and
// leaves for each quad its state and whether a match may start in it.
//
// An invocation then tries each piece forwards, as if no match were under way
// where it begins. Where the piece before ends within a match, the piece is
// followed from that node too, until it falls into step with its try. If every
// piece does, the tries' exits were right. Otherwise groups of pieces are
// followed from every node that is viable at their start, and the maps from
// entry to exit are composed.
//
//===----------------------------------------------------------------------===//

#include "Spans.h"
#include "Chunks.h"
#include "Expansions.h"
#include "SpanWalker.h"
#include "vyre/Blocks/Lists.h"
#include "vyre/Blocks/Scalars.h"

#include "Quirks.h"

namespace vyre::match {

using automata::SpanFinder;

Spans::Spans(Program &p, U64 capacity)
    : starts(p.alloc<U32>(capacity, uninit)),
      ends(p.alloc<U32>(capacity, uninit)), ids(p.alloc<U32>(capacity, uninit)),
      count(p.alloc<U32>(1)) {}

namespace {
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

  /// In the body of a `launch`, records a piece's entry and its count, and
  /// gives its exit.
  U32 enter(Kernel &k, U32 piece, U32 entry);

  Expansion &e;
  SpanTable table;
  SpanWalker walker;
  U64 numPieces;
  Array<Crossing> tries;
  Array<U32> entries, counts;
};
} // namespace

SpanSearch::SpanSearch(Expansion &e, const Text &text, const SpanFinder &finder)
    : e(e), table(e, finder), walker(e, table, text),
      numPieces(text.getCapacity() / pieceSize + 1),
      tries(e.alloc<Crossing>(numPieces, uninit)),
      entries(e.alloc<U32>(numPieces, uninit)),
      counts(e.alloc<U32>(numPieces)) {}

U32 SpanSearch::enter(Kernel &k, U32 piece, U32 entry) {
  Crossing crossing = walker.cross(k, piece, entry, tries.read()[piece]);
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
    Bool hasStart = walker.mayHaveStart(index);
    If(!hasStart,
       [&] { tries.write()[index] = Crossing{SpanFinder::noChoice, 0}; });
    gatherWanted(k, index, hasStart, [&](U32 piece) {
      Var<U32> count;
      U32 exit = walker.walk(k, piece, SpanFinder::noChoice,
                             {.start = [&](U32) { count += 1; }});
      tries.write()[piece] = Crossing{exit, count};
    });
  });
}

Array<U32> SpanSearch::guessEntries() {
  Array<U32> isWrong = e.alloc<U32>(1);
  e.launchEach("spans_guess", numPieces, [&](Kernel &k, U32 piece) {
    If(piece > walker.getLastPiece(), [] { Return(); });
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
  constexpr uint32_t entriesPerPiece = 16, usualGroupSize = 16;
  // Beyond the usual size, a group grows only to keep its map no larger than
  // its text.
  uint32_t maxGroupSize = std::max<uint32_t>(
      usualGroupSize, table.width * sizeof(uint32_t) / pieceSize);
  uint32_t groupSize =
      e.getTarget().heeds(format::Quirk::CutsLoops)
          ? 1
          : std::min(table.width / entriesPerPiece, maxGroupSize);
  U64 numGroups = divideCeil(numPieces, groupSize);
  auto getPieces = [&](U32 group) {
    If(group > walker.getLastPiece() / groupSize, [] { Return(); });
    return Range{0, walker.getLastPiece() + 1}.slice(group * groupSize,
                                                     groupSize);
  };
  // No match is under way where the text begins.
  auto getEntry = [&](U32 piece, U32 number) {
    Var<U32> node = SpanFinder::noChoice;
    If(piece != 0, [&] {
      U32 state = walker.getExitState(piece - 1);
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
    For(pieces.start, pieces.getEnd(), [&](U32 piece) {
      node = walker.cross(k, piece, node, tries.read()[piece]).exit;
    });
    maps.write()[i] =
        table.getNumber(walker.getExitState(pieces.getEnd() - 1), node);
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
    walker.walk(k, piece, entries.read()[piece],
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
    U32 piece = min(index, walker.getLastPiece());
    gatherWanted(k, index,
                 index == piece &&
                     (entries.read()[piece] | counts.read()[piece]) != 0,
                 [&](U32 wanted) { list(k, wanted); });
  });
  spans.count = computeWord(e, [&] {
    return addSaturating<uint32_t>(getPlace(walker.getLastPiece()),
                                   counts.read()[walker.getLastPiece()]);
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
